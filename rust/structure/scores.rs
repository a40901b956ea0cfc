//! The layout of a folding model's scores. A structure weighs exp(the sum of its scores).
//!
//! Most scores hang on a *context*: a pair's two bases and their neighbours in one of its two
//! loops. The trainer expands its tied features into these flat tables.

use crate::sequence::bases::AMBIGUOUS;
use crate::sequence::dot_bracket::{Pair, partners};

/// The fewest bases in a hairpin loop.
pub const MIN_HAIRPIN: usize = 3;
/// The most unpaired bases in a bulge or an internal loop, and the last hairpin size with a score.
pub const MAX_LOOP: usize = 30;
/// The number of contexts: five codes at four places.
pub const CONTEXTS: usize = 625;

/// What a pair closes, or else the kind of loop that it branches from.
#[derive(Debug, Clone, Copy)]
pub enum Role {
    /// Closes a hairpin loop of any size but 4.
    Hairpin,
    /// Closes a hairpin loop of 4.
    Tetraloop,
    /// Stacks on the next pair.
    Stack,
    /// Closes a bulge of one base on the 5' side.
    Bulge5,
    /// Closes a bulge of one base on the 3' side.
    Bulge3,
    /// Closes an internal loop of one base a side.
    Mismatch,
    /// Closes any larger bulge or internal loop.
    Loop,
    /// Closes a multiloop.
    Multi,
    /// Is the inner pair of a bulge or an internal loop.
    InLoop,
    /// Branches from a multiloop.
    InMulti,
    /// Branches from the exterior loop.
    InExterior,
}

/// The number of roles.
pub const ROLES: usize = Role::InExterior as usize + 1;
/// Where the scores by hairpin size start, after the `[context][role]` table.
pub const HAIRPIN_SIZE: usize = CONTEXTS * ROLES;
const LOOP_SIZE: usize = HAIRPIN_SIZE + MAX_LOOP + 1;
/// The score of an unpaired base in a multiloop.
pub const MULTI_UNPAIRED: usize = LOOP_SIZE + (MAX_LOOP + 1) * (MAX_LOOP + 1);
/// The score of an unpaired base in the exterior loop.
pub const EXTERIOR_UNPAIRED: usize = MULTI_UNPAIRED + 1;
/// The score of each base by which a hairpin loop exceeds [`MAX_LOOP`].
pub const HAIRPIN_EXCESS: usize = EXTERIOR_UNPAIRED + 1;
/// The number of scores.
pub const SCORES: usize = HAIRPIN_EXCESS + 1;

/// The score of a [`Role::Loop`] with these many unpaired bases on its 5' and 3' sides.
pub fn loop_size(left: usize, right: usize) -> usize {
    LOOP_SIZE + left * (MAX_LOOP + 1) + right
}

/// The role of a pair that closes a loop with one inner pair.
pub fn two_pair_role(left: usize, right: usize) -> Role {
    match (left, right) {
        (0, 0) => Role::Stack,
        (1, 0) => Role::Bulge5,
        (0, 1) => Role::Bulge3,
        (1, 1) => Role::Mismatch,
        _ => Role::Loop,
    }
}

/// Whether two codes make AU, GC or GU.
pub fn can_pair(a: u8, b: u8) -> bool {
    matches!((a.min(b), a.max(b)), (0, 3) | (1, 2) | (2, 3))
}

/// The two halves of every context in a sequence.
#[derive(Default)]
pub struct Contexts {
    /// Each base with its 3' neighbour.
    pub leaving: Vec<u16>,
    /// Each base with its 5' neighbour.
    pub arriving: Vec<u16>,
}

impl Contexts {
    /// The halves for these base codes. The neighbour that an end lacks counts as ambiguous.
    pub fn new(bases: &[u8]) -> Self {
        let code = |at: usize| u16::from(*bases.get(at).unwrap_or(&AMBIGUOUS));
        let places = 0..bases.len();
        let leaving = places.clone().map(|a| code(a) * 125 + code(a + 1) * 5);
        let arriving = places.map(|b| code(b) * 25 + code(b.wrapping_sub(1)));
        Self {
            leaving: leaving.collect(),
            arriving: arriving.collect(),
        }
    }

    /// The context of a pair whose loop runs 5' to 3' from base `a` round to base `b`: the codes
    /// at `a`, `b`, `a + 1` and `b - 1` as digits.
    #[inline(always)]
    pub fn of(&self, a: usize, b: usize) -> usize {
        usize::from(self.leaving[a] + self.arriving[b])
    }
}

/// The scores that a pseudoknot-free structure uses, with repeats; none if the model forbids it.
pub fn used_by(bases: &[u8], pairs: &[Pair]) -> Option<Vec<usize>> {
    let partners = partners(bases.len(), pairs.iter().copied());
    let contexts = Contexts::new(bases);
    let score = |a, b, role: Role| contexts.of(a, b) * ROLES + role as usize;
    let loop_between = |mut at: usize, end: usize| {
        let (mut branches, mut unpaired) = (Vec::new(), 0);
        while at < end {
            match partners[at] {
                Some(partner) => branches.push((at, partner)),
                None => unpaired += 1,
            }
            at = partners[at].unwrap_or(at).max(at) + 1;
        }
        (branches, unpaired)
    };
    let (branches, unpaired) = loop_between(0, bases.len());
    let mut used = vec![EXTERIOR_UNPAIRED; unpaired];
    used.extend(branches.iter().map(|&(p, q)| score(q, p, Role::InExterior)));
    for &(i, j) in pairs {
        if !can_pair(bases[i], bases[j]) || j - i <= MIN_HAIRPIN {
            return None;
        }
        let (branches, unpaired) = loop_between(i + 1, j);
        match branches[..] {
            [] if unpaired == 4 => used.push(score(i, j, Role::Tetraloop)),
            [] => {
                used.push(score(i, j, Role::Hairpin));
                used.push(HAIRPIN_SIZE + unpaired.min(MAX_LOOP));
                used.extend((MAX_LOOP..unpaired).map(|_| HAIRPIN_EXCESS));
            }
            [_] if unpaired > MAX_LOOP => return None,
            [(p, q)] => {
                let (left, right) = (p - i - 1, j - q - 1);
                let role = two_pair_role(left, right);
                used.push(score(i, j, role));
                used.extend((unpaired > 0).then(|| score(q, p, Role::InLoop)));
                used.extend(matches!(role, Role::Loop).then(|| loop_size(left, right)));
            }
            _ => {
                used.push(score(i, j, Role::Multi));
                used.extend(branches.iter().map(|&(p, q)| score(q, p, Role::InMulti)));
                used.extend(std::iter::repeat_n(MULTI_UNPAIRED, unpaired));
            }
        }
    }
    Some(used)
}
