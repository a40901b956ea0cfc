//! The layout of a folding model's scores. A structure weighs exp(the sum of its scores).
//!
//! Most scores belong to a pair's [`Role`] in a loop and to its *context*: its two bases and their
//! neighbours in that loop. The trainer knows the scores only by their [`names`].

use super::branches;
use crate::sequence::bases::AMBIGUOUS;
use crate::sequence::dot_bracket::{Pair, partners};
use Role::*;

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

/// Every role, in the order of their numbers.
pub const ROLES: [Role; 11] = [
    Hairpin, Tetraloop, Stack, Bulge5, Bulge3, Mismatch, Loop, Multi, InLoop, InMulti, InExterior,
];
/// Where the scores by hairpin size start, after the `[context][role]` table.
pub const HAIRPIN_SIZE: usize = CONTEXTS * ROLES.len();
const LOOP_SIZE: usize = HAIRPIN_SIZE + MAX_LOOP + 1;
/// The score of an unpaired base in a multiloop.
pub const MULTI_UNPAIRED: usize = LOOP_SIZE + (MAX_LOOP + 1) * (MAX_LOOP + 1);
/// The score of an unpaired base in the exterior loop.
pub const EXTERIOR_UNPAIRED: usize = MULTI_UNPAIRED + 1;
/// The score of each base by which a hairpin loop exceeds [`MAX_LOOP`].
pub const HAIRPIN_EXCESS: usize = EXTERIOR_UNPAIRED + 1;
/// The number of scores.
pub const SCORES: usize = HAIRPIN_EXCESS + 1;

/// The score of a pair in this context and role.
#[inline(always)]
pub fn of_pair(context: usize, role: Role) -> usize {
    context * ROLES.len() + role as usize
}

/// The score of a [`Role::Loop`] with these many unpaired bases on its 5' and 3' sides.
pub fn loop_size(left: usize, right: usize) -> usize {
    LOOP_SIZE + left * (MAX_LOOP + 1) + right
}

/// The four base codes of a context, unless its first two cannot pair.
pub fn context_codes(context: usize) -> Option<[u8; 4]> {
    let codes = [125, 25, 5, 1].map(|digit| (context / digit % 5) as u8);
    can_pair(codes[0], codes[1]).then_some(codes)
}

/// Each score's name, such as `Stack GCAU` or `LoopSize 2 3`. One that cannot occur has none.
pub fn names() -> Vec<String> {
    let mut names = vec![String::new(); SCORES];
    for (context, codes) in (0..CONTEXTS).filter_map(|at| Some((at, context_codes(at)?))) {
        let letters = String::from_iter(codes.map(|code| char::from(b"ACGUN"[usize::from(code)])));
        for role in ROLES {
            names[of_pair(context, role)] = format!("{role:?} {letters}");
        }
    }
    for size in 0..=MAX_LOOP {
        names[HAIRPIN_SIZE + size] = format!("HairpinSize {size}");
        for left in 0..=size {
            names[loop_size(left, size - left)] = format!("LoopSize {left} {}", size - left);
        }
    }
    names[MULTI_UNPAIRED] = "multi_unpaired".into();
    names[EXTERIOR_UNPAIRED] = "external_unpaired".into();
    names[HAIRPIN_EXCESS] = "hairpin_excess".into();
    names
}

/// Whether two codes make AU, GC or GU.
pub fn can_pair(a: u8, b: u8) -> bool {
    matches!((a.min(b), a.max(b)), (0, 3) | (1, 2) | (2, 3))
}

/// For each base, what it adds to a context as the pair's first base, and as its second.
#[derive(Default)]
pub struct Contexts(Vec<(u16, u16)>);

impl Contexts {
    /// Takes base codes. What lies beyond either end counts as an ambiguous base.
    pub fn new(bases: &[u8]) -> Self {
        let code = |at: usize| u16::from(*bases.get(at).unwrap_or(&AMBIGUOUS));
        let first = |a| code(a) * 125 + code(a + 1) * 5;
        let second = |b| code(b) * 25 + code(b.wrapping_sub(1));
        Self((0..bases.len()).map(|at| (first(at), second(at))).collect())
    }

    /// The context of a pair whose loop runs 5' to 3' from base `a` round to base `b`: the codes
    /// at `a`, `b`, `a + 1` and `b - 1` as digits in base 5.
    #[inline(always)]
    pub fn of(&self, a: usize, b: usize) -> usize {
        usize::from(self.0[a].0 + self.0[b].1)
    }
}

/// The scores that a pseudoknot-free structure uses, with repeats; none if the model forbids it.
pub fn used_by(bases: &[u8], pairs: &[Pair]) -> Option<Vec<usize>> {
    let partners = partners(bases.len(), pairs.iter().copied());
    let contexts = Contexts::new(bases);
    let score = |a, b, role| of_pair(contexts.of(a, b), role);
    let loop_between = |from: usize, to: usize| {
        let branches = branches(&partners, from, to);
        let unpaired = to - from - branches.iter().map(|(p, q)| q - p + 1).sum::<usize>();
        (branches, unpaired)
    };
    let (branches, unpaired) = loop_between(0, bases.len());
    let mut used = vec![EXTERIOR_UNPAIRED; unpaired];
    used.extend(branches.iter().map(|&(p, q)| score(q, p, InExterior)));
    for &(i, j) in pairs {
        if !can_pair(bases[i], bases[j]) || j - i <= MIN_HAIRPIN {
            return None;
        }
        let (branches, unpaired) = loop_between(i + 1, j);
        match branches[..] {
            [] if unpaired == 4 => used.push(score(i, j, Tetraloop)),
            [] => {
                used.push(score(i, j, Hairpin));
                used.push(HAIRPIN_SIZE + unpaired.min(MAX_LOOP));
                used.extend((MAX_LOOP..unpaired).map(|_| HAIRPIN_EXCESS));
            }
            [_] if unpaired > MAX_LOOP => return None,
            [(p, q)] => {
                let (left, right) = (p - i - 1, j - q - 1);
                let role = match (left, right) {
                    (0, 0) => Stack,
                    (1, 0) => Bulge5,
                    (0, 1) => Bulge3,
                    (1, 1) => Mismatch,
                    _ => Loop,
                };
                used.push(score(i, j, role));
                used.extend((unpaired > 0).then(|| score(q, p, InLoop)));
                used.extend(matches!(role, Loop).then(|| loop_size(left, right)));
            }
            _ => {
                used.push(score(i, j, Multi));
                used.extend(branches.iter().map(|&(p, q)| score(q, p, InMulti)));
                used.extend(std::iter::repeat_n(MULTI_UNPAIRED, unpaired));
            }
        }
    }
    Some(used)
}
