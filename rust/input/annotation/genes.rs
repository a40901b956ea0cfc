//! Gathers transcripts into genes, and gives each transcript and gene an id of its own.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::{Annotation, GenomeStrand, Transcript, clusters, counted};
use crate::input::quoted;

/// Numbers the genes as they first appear, and brings each one's isoforms together.
///
/// `is_declared_twice` tells that of a transcript's gene.
pub fn number(transcripts: &mut [Transcript], is_declared_twice: impl Fn(&Transcript) -> bool) {
    let mut genes = by_first_appearance(transcripts.iter().map(|t| (t.contig, &t.gene_id)));
    let mut order: Vec<_> = (0..transcripts.len()).collect();
    order.sort_by_key(|&index| genes[index]);
    // The isoforms of one gene need not overlap, so only a sign of joined files parts them.
    let mut ids = Vec::new();
    let is_reused = |isoforms: &&[usize]| {
        let first = &transcripts[isoforms[0]];
        let mut isoforms = isoforms.iter().map(|&index| &transcripts[index]);
        ids.clear();
        ids.extend(isoforms.clone().map(|transcript| &transcript.id));
        ids.sort_unstable();
        let repeats_an_id = ids.windows(2).any(|pair| pair[0] == pair[1]);
        repeats_an_id || isoforms.any(|t| t.file != first.file) || is_declared_twice(first)
    };
    let groups = order.chunk_by(|&a, &b| genes[a] == genes[b]);
    let reused: Vec<_> = groups
        .filter(|group| group.len() > 1)
        .filter(is_reused)
        .collect();
    if !reused.is_empty() {
        let loci = reused.iter().flat_map(|group| loci(transcripts, group));
        for (isoforms, number) in loci.zip(transcripts.len()..) {
            isoforms.iter().for_each(|&index| genes[index] = number);
        }
        genes = by_first_appearance(genes.into_iter());
    }
    for (transcript, gene) in transcripts.iter_mut().zip(genes) {
        transcript.gene = gene;
    }
    if !transcripts.is_sorted_by_key(|transcript| transcript.gene) {
        transcripts.sort_by_cached_key(|transcript| transcript.gene);
    }
}

fn by_first_appearance<K: Hash + Eq + Copy>(keys: impl ExactSizeIterator<Item = K>) -> Vec<usize> {
    let (mut numbers, mut last) = (HashMap::with_capacity(keys.len()), None);
    let number = |key| match last {
        Some((known, number)) if known == key => number,
        _ => {
            let next = numbers.len();
            last.insert((key, *numbers.entry(key).or_insert(next))).1
        }
    };
    keys.map(number).collect()
}

/// Those of `group` that overlap on one strand. A transcript without a strand joins either.
fn loci(transcripts: &[Transcript], group: &[usize]) -> Vec<Vec<usize>> {
    let is_on = |strand| move |index: &usize| transcripts[*index].strand == strand;
    let has_plus = group.iter().any(is_on(GenomeStrand::Plus));
    let sides: (Vec<_>, Vec<_>) = group
        .iter()
        .partition(|&index| has_plus && is_on(GenomeStrand::Minus)(index));
    let span = |index: &usize| transcripts[*index].span();
    let mut loci = Vec::new();
    for mut side in <[Vec<usize>; 2]>::from(sides) {
        side.sort_by_key(|index| span(index).start);
        loci.extend(clusters(&side, span).map(Vec::from));
    }
    loci
}

/// Other tools fuse transcripts or genes that share an id, so each later one gets a suffix.
pub fn make_ids_unique(annotation: &mut Annotation) {
    let transcripts = &mut annotation.transcripts;
    let ids = new_ids(
        transcripts
            .iter()
            .map(|transcript| &transcript.id[..])
            .collect(),
    );
    let (mut example, renamed_transcripts) = (ids.first().map(|(_, id)| quoted(id)), ids.len());
    for (index, id) in ids {
        let transcript = &mut transcripts[index];
        transcript.original_id = Some(std::mem::replace(&mut transcript.id, id).into());
    }
    let mut genes: Vec<_> = transcripts.chunk_by_mut(|a, b| a.gene == b.gene).collect();
    let rename = |gene: &mut [Transcript], id: Vec<u8>| {
        for transcript in gene {
            let original = std::mem::replace(&mut transcript.gene_id, id.clone());
            transcript.original_gene_id.get_or_insert(original.into());
        }
    };
    // A transcript that is its own gene stays so.
    for gene in &mut genes {
        if gene[0].original_id.as_deref() == Some(&gene[0].gene_id) {
            rename(gene, gene[0].id.clone());
        }
    }
    for (index, id) in new_ids(genes.iter().map(|gene| &gene[0].gene_id[..]).collect()) {
        example.get_or_insert_with(|| quoted(&id));
        rename(genes[index], id);
    }
    if let Some(example) = example {
        let renamed = genes
            .iter()
            .filter(|gene| gene[0].original_gene_id.is_some());
        let counts = [
            (renamed_transcripts, "transcript id"),
            (renamed.count(), "gene id"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        let counts: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
        annotation.warnings.push(format!(
            "gave a suffix to {} that came twice, as in {example}; if the file joins several \
             samples, merge them first",
            counts.join(" and ")
        ));
    }
}

/// The place of each repeated id, and an unused one for it: `_dup1` and so on, as UCSC has them.
fn new_ids(ids: Vec<&[u8]>) -> Vec<(usize, Vec<u8>)> {
    let mut taken = HashSet::with_capacity(ids.len());
    let repeats: Vec<_> = (0..ids.len())
        .filter(|&index| !taken.insert(ids[index]))
        .collect();
    let mut suffixes: HashMap<&[u8], usize> = HashMap::new();
    let mut unused = |id| loop {
        let suffix = suffixes.entry(id).or_default();
        *suffix += 1;
        let new = [id, format!("_dup{suffix}").as_bytes()].concat();
        if !taken.contains(&new[..]) {
            break new;
        }
    };
    repeats
        .into_iter()
        .map(|index| (index, unused(ids[index])))
        .collect()
}
