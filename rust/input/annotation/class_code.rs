//! How a transcript lies against one of the reference, by the class codes of gffcompare.

use super::{Span, covers, introns, overlap, overlapping, shared_bases, span_of};

/// An end may run this far into an intron, and still lie in its exon.
const OVERHANG: u64 = 3;
/// An intron of the other strand is the same one if both its ends lie this near.
const SHADOW: u64 = 10;

/// Of two codes, the one with the lower rank is reported.
pub fn rank(code: u8) -> usize {
    let ranks: [&[u8]; 10] = [
        b"=", b"c", b"kmnj", b"e", b"o", b"s", b"x", b"i", b"y", b"p",
    ];
    ranks
        .iter()
        .position(|codes| codes.contains(&code))
        .unwrap_or(ranks.len())
}

/// The code of a transcript with the exons `own` against one on its strand whose span overlaps.
pub fn on_same_strand(own: &[Span], known: &[Span]) -> u8 {
    match (own, known) {
        ([own], [known]) => of_single_exons(own, known),
        _ if is_in_an_intron(&span_of(own), known) => b'i',
        ([own], _) => of_single_exon(own, known),
        (_, [known]) if is_in_an_exon(known, own) => b'k',
        (_, [known]) if is_in_an_intron(known, own) => b'y',
        (_, [_]) => b'o',
        _ => of_spliced(own, known),
    }
}

/// The same against one on the other strand.
pub fn on_other_strand(own: &[Span], known: &[Span]) -> u8 {
    let is_shadowed = |intron: Span| {
        let next = own.partition_point(|exon| exon.end + SHADOW < intron.start);
        let mut near = introns(&own[next..]).take_while(|gap| gap.start <= intron.start + SHADOW);
        near.any(|gap| gap.end.abs_diff(intron.end) <= SHADOW)
    };
    match () {
        () if introns(known).any(is_shadowed) => b's',
        () if is_in_an_intron(&span_of(own), known) => b'i',
        () => b'x',
    }
}

/// The splice sites that both have.
pub fn shared_splice_sites(own: &[Span], known: &[Span]) -> usize {
    let (donors, acceptors) = (&known[..known.len() - 1], &known[1..]);
    let of_intron = |intron: Span| {
        let starts = donors.binary_search_by_key(&intron.start, |exon| exon.end);
        let ends = acceptors.binary_search_by_key(&intron.end, |exon| exon.start);
        usize::from(starts.is_ok()) + usize::from(ends.is_ok())
    };
    introns(own).map(of_intron).sum()
}

fn is_in_an_intron(span: &Span, exons: &[Span]) -> bool {
    covers(&span_of(exons), span) && overlapping(exons, span).is_empty()
}

fn is_in_an_exon(span: &Span, exons: &[Span]) -> bool {
    let holds = |exon: &Span| {
        covers(
            &(exon.start.saturating_sub(OVERHANG)..exon.end + OVERHANG),
            span,
        )
    };
    overlapping(exons, span).iter().any(holds)
}

fn of_single_exons(own: &Span, known: &Span) -> u8 {
    let shared = own.end.min(known.end) - own.start.max(known.start);
    let [own, known] = [own, known].map(|exon| exon.end - exon.start);
    let has_tenths = |length: u64, tenths: u64| 10 * shared >= tenths * length;
    match () {
        () if has_tenths(own.max(known), 8) || has_tenths(known, 8) && has_tenths(own, 7) => b'=',
        () if own < known && has_tenths(own, 8) => b'c',
        () if own >= known && has_tenths(known, 8) => b'k',
        () => b'o',
    }
}

fn of_single_exon(own: &Span, known: &[Span]) -> u8 {
    /// So many bases on each side of a splice site look like unspliced pre-mRNA.
    const UNSPLICED: u64 = 10;
    let retained = retained_introns(std::slice::from_ref(own), known);
    let runs_into = |intron: Span| {
        let inside = own
            .end
            .min(intron.end)
            .saturating_sub(own.start.max(intron.start));
        inside >= UNSPLICED && own.end - own.start > inside + UNSPLICED
    };
    match () {
        () if retained == known.len() - 1 => b'm',
        () if is_in_an_exon(own, known) => b'c',
        () if retained > 0 => b'n',
        () if introns(known).any(runs_into) => b'e',
        () => b'o',
    }
}

fn of_spliced(own: &[Span], known: &[Span]) -> u8 {
    let sites = shared_splice_sites(own, known);
    let retained = retained_introns(own, known);
    match () {
        () if sites == 2 * (own.len() - 1) && own.len() == known.len() => b'=',
        () if is_part_of(own, known) => b'c',
        () if is_part_of(known, own) => b'k',
        () if retained > 0 && agrees_but_for_retention(own, known) => b'm',
        () if retained > 0 => b'n',
        () if sites > 0 => b'j',
        () if shared_bases(own, known) > OVERHANG + 1 => b'o',
        () if !overlap(&inner(own), &inner(known)) => b'o',
        () => b'y',
    }
}

/// From the first splice site to the last.
fn inner(exons: &[Span]) -> Span {
    exons[0].end..exons[exons.len() - 1].start
}

/// How many introns of `known` lie within an exon of `own`.
fn retained_introns(own: &[Span], known: &[Span]) -> usize {
    let is_retained = |intron: &Span| {
        let around = intron.start - 1..intron.end + 1;
        overlapping(own, intron)
            .iter()
            .any(|exon| covers(exon, &around))
    };
    introns(known).filter(is_retained).count()
}

/// Whether the introns of `part` are a run of those of `whole`, and its ends enter no other.
fn is_part_of(part: &[Span], whole: &[Span]) -> bool {
    let Ok(first) = whole.binary_search_by_key(&part[0].end, |exon| exon.end) else {
        return false;
    };
    whole.get(first..first + part.len()).is_some_and(|run| {
        let (own, reach) = (span_of(part), span_of(run));
        introns(part).eq(introns(run))
            && (first == 0 || own.start + OVERHANG >= reach.start)
            && (first + part.len() == whole.len() || own.end <= reach.end + OVERHANG)
    })
}

/// Whether `own` reaches both end exons of `known`, and has no intron there that `known` lacks.
fn agrees_but_for_retention(own: &[Span], known: &[Span]) -> bool {
    let is_known = |intron: &Span| {
        let before = known.binary_search_by_key(&intron.start, |exon| exon.end);
        before.is_ok_and(|at| {
            known
                .get(at + 1)
                .is_some_and(|exon| exon.start == intron.end)
        })
    };
    let mut within = introns(own).filter(|intron| overlap(intron, &span_of(known)));
    covers(&span_of(own), &inner(known)) && within.all(|intron| is_known(&intron))
}
