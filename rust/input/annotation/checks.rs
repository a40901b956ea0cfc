//! Whether an annotation, a genome and a reference belong together.

use super::genome::Genome;
use super::splice_sites::{Tally, Verdict};
use super::{Annotation, Flaw, GenomeStrand, Transcript, counted};
use crate::error::{Error, Result};
use crate::input::{MAX_LENGTH, quoted};

/// A gene is called as one batch. This is more than all 38,016 isoforms of the fly's Dscam.
const MAX_GENE_LENGTH: u64 = 500_000_000;

fn refusal(annotation: &Annotation, transcript: &Transcript, fault: String) -> Error {
    let (name, line, id) = (&annotation.name, transcript.line, quoted(&transcript.id));
    Error::Input(format!("{name}, line {line}: transcript {id} {fault}"))
}

fn listed<'a>(names: impl Iterator<Item = &'a Vec<u8>>) -> String {
    let names: Vec<_> = names
        .take(Genome::SAMPLE)
        .map(|name| quoted(name))
        .collect();
    if names.is_empty() {
        "nothing".into()
    } else {
        names.join(", ")
    }
}

/// Shows some of the annotation's contigs that the genome lacks, and some that it has.
pub fn other_names(annotation: &Annotation, genome: &Genome, remedy: &str) -> Error {
    let names = annotation.contigs.iter().map(|contig| &contig.name);
    Error::Input(format!(
        "{} is on {}, but the genome {} has {}; {remedy}",
        annotation.name,
        listed(names.filter(|name| !genome.names.contains(*name))),
        genome.name,
        listed(genome.first_names.iter()),
    ))
}

/// Refuses transcripts and genes that are over the limits.
pub fn limits(annotation: &Annotation) -> Result<()> {
    for gene in annotation.transcripts.chunk_by(|a, b| a.gene == b.gene) {
        let spliced = gene.iter().filter(|transcript| transcript.flaw.is_none());
        if let Some(long) = spliced.clone().find(|t| t.length() > MAX_LENGTH as u64) {
            let fault = format!("is longer than the limit of {MAX_LENGTH} nt; check its exons");
            return Err(refusal(annotation, long, fault));
        }
        if spliced.map(Transcript::length).sum::<u64>() > MAX_GENE_LENGTH {
            let fault = format!(
                "and the others of gene {} are longer together than the limit of \
                 {MAX_GENE_LENGTH} nt; give each gene an id of its own",
                quoted(&gene[0].gene_id)
            );
            return Err(refusal(annotation, &gene[0], fault));
        }
    }
    Ok(())
}

/// Marks the few transcripts that the genome cannot give, or refuses a genome that is another's.
pub fn against_genome(annotation: &mut Annotation, genome: &Genome) -> Result<()> {
    let transcripts = &annotation.transcripts;
    // Scaffolds may be named alike where chromosomes are not, so one match is not enough.
    let missing = transcripts
        .iter()
        .filter(|t| !genome.contigs[t.contig].found);
    if 2 * missing.count() > transcripts.len() {
        let remedy = match transcripts.iter().any(|t| genome.names.contains(&t.id)) {
            true => "those are transcripts: pass them as the input, without --genome",
            false => "use the genome that the annotation was made on, with the same names",
        };
        return Err(other_names(annotation, genome, remedy));
    }
    for index in 0..transcripts.len() {
        let transcript = &annotation.transcripts[index];
        let (contig, exonic) = (
            &annotation.contigs[transcript.contig],
            &genome.contigs[transcript.contig],
        );
        let flaw = if !exonic.found {
            Flaw::MissingContig
        } else if transcript.span().end <= exonic.length {
            continue;
        } else if contig.circumference.is_some() {
            Flaw::ThroughOrigin
        } else {
            // A sign of another assembly, in which every other transcript would be wrong too.
            let fault = format!(
                "ends at {}, but {} has only {} bases in {}; use the whole genome that the \
                 annotation was made on",
                transcript.span().end,
                quoted(&contig.name),
                exonic.length,
                genome.name
            );
            return Err(refusal(annotation, transcript, fault));
        };
        annotation.transcripts[index].flaw = Some(flaw);
    }
    Ok(())
}

/// Refuses a genome in which hardly any intron has canonical splice sites, and likewise a reference
/// where the input shows that the genome's introns do have them.
pub fn splice_sites(
    annotation: &mut Annotation,
    verdict: &Verdict,
    reference: Option<(&str, Verdict)>,
    genome: &Genome,
) -> Result<()> {
    let refusal = |name: &str, tally: Tally, remedy: &str| {
        Err(Error::Input(format!(
            "{name}: {} in {}, so the two are of different assemblies; {remedy}, or pass \
             --any-splice-sites if this organism's introns really are so",
            tally.describe(annotation),
            genome.name
        )))
    };
    let doubt = |tally: Tally| {
        format!(
            "{}, so check that it was made on this genome",
            tally.describe(annotation)
        )
    };
    let mut warnings = Vec::new();
    match *verdict {
        Verdict::OtherAssembly(tally) => {
            let remedy = "use the genome that the annotation was made on";
            return refusal(&annotation.name, tally, remedy);
        }
        Verdict::Doubtful(tally) => warnings.push(format!("in the annotation, {}", doubt(tally))),
        Verdict::Fits | Verdict::TooFew => {}
    }
    match reference {
        Some((name, Verdict::OtherAssembly(tally))) if matches!(verdict, Verdict::Fits) => {
            return refusal(name, tally, "use a reference for this genome");
        }
        Some((name, Verdict::OtherAssembly(tally) | Verdict::Doubtful(tally))) => {
            warnings.push(format!("in {name}, {}", doubt(tally)));
        }
        _ => {}
    }
    annotation.warnings.extend(warnings);
    Ok(())
}

/// What was left out of an annotation that was accepted, or changed in it, as sentences.
pub fn warnings(annotation: &Annotation) -> Vec<String> {
    let flaws = [
        (Flaw::MissingContig, "on contigs that the genome lacks"),
        (
            Flaw::BothStrands,
            "with exons on both strands, as in trans-splicing",
        ),
        (Flaw::TransSpliced, "marked as trans-spliced"),
        (Flaw::RepeatedId, "with an id that is defined twice"),
        (
            Flaw::ThroughOrigin,
            "across the origin of a circular contig",
        ),
    ];
    let warning = |(flaw, cause)| {
        let flawed = annotation
            .transcripts
            .iter()
            .filter(|t| t.flaw == Some(flaw));
        let first = flawed.clone().next()?;
        Some(format!(
            "left unscored {} {cause}, such as {} on {}",
            counted(flawed.count(), "transcript"),
            quoted(&first.id),
            quoted(&annotation.contigs[first.contig].name)
        ))
    };
    let unscored = flaws.into_iter().filter_map(warning);
    unscored
        .chain(annotation.warnings.iter().cloned())
        .collect()
}

/// Plain notes on an annotation that was accepted, as sentences.
pub fn remarks(annotation: &Annotation, trusts_strands: bool) -> Vec<String> {
    let mut remarks = Vec::new();
    let spliced = annotation.transcripts.iter().filter(|t| t.flaw.is_none());
    let unstranded = spliced
        .filter(|t| t.strand == GenomeStrand::Unknown)
        .count();
    if trusts_strands && unstranded > 0 {
        remarks.push(format!(
            "reading both strands of {} without an annotated strand",
            counted(unstranded, "transcript")
        ));
    }
    remarks.extend_from_slice(&annotation.remarks);
    remarks
}
