//! The known genes, matched to an input's contigs and checked against its genome.

use super::bed::is_orf;
use super::checks;
use super::genome::Genome;
use super::{Annotation, CodingGenes, KnownTranscripts, Span, Transcript, contig_names, counted};
use crate::error::{Error, Result};
use crate::input::quoted;

pub struct Reference {
    pub annotation: Annotation,
    /// For each of its contigs, the place among the input's.
    pub places: Vec<Option<usize>>,
}

impl Reference {
    pub fn new(annotation: Annotation, input: &Annotation) -> Result<Self> {
        if !annotation.transcripts.iter().any(may_code) {
            return Err(no_coding_gene(&annotation));
        }
        let places = contig_names::matching(&annotation.contigs, &input.contigs);
        Ok(Self { annotation, places })
    }

    /// The exons that the genome must keep, to tell whether they code.
    pub fn wanted(&self) -> impl Iterator<Item = (usize, Span)> {
        let unsure = self.annotation.transcripts.iter().filter(|t| may_be_orf(t));
        let placed = unsure.filter_map(|t| Some((self.places[t.contig]?, &t.exons)));
        placed.flat_map(|(contig, exons)| exons.iter().map(move |exon| (contig, exon.clone())))
    }

    /// Its coding genes and its transcripts. What the user should know of it is added to `input`.
    pub fn index(
        mut self,
        input: &mut Annotation,
        genome: &Genome,
    ) -> Result<(CodingGenes, KnownTranscripts)> {
        let known = &mut self.annotation;
        let is_in_genome: Vec<_> = known
            .contigs
            .iter()
            .map(|c| genome.names.contains(&c.name))
            .collect();
        let mut respelled = Vec::new();
        for (own, place) in self.places.iter_mut().enumerate() {
            let names = place.map(|place| [&known.contigs[own].name, &input.contigs[place].name]);
            match names.filter(|[theirs, ours]| theirs != ours) {
                // The genome has both names, so they are two contigs.
                Some(_) if is_in_genome[own] => *place = None,
                names => respelled.extend(names),
            }
        }
        if let Some(names) = respelled.first() {
            let [theirs, ours] = names.map(|name| quoted(name));
            input.warnings.push(format!(
                "matched {} of the reference by another name, such as {theirs} for {ours}",
                counted(respelled.len(), "contig")
            ));
        }
        for transcript in known.transcripts.iter_mut().filter(|t| may_be_orf(t)) {
            let contig = self.places[transcript.contig].map(|place| &genome.contigs[place]);
            if let Some(contig) = contig.filter(|contig| transcript.span().end <= contig.length) {
                let mut spliced = Vec::new();
                contig.splice(transcript, &mut spliced);
                transcript.annotated_coding |= is_orf(&spliced);
            }
        }
        if !known.transcripts.iter().any(|t| t.annotated_coding) {
            return Err(no_coding_gene(known));
        }

        let own_warnings = known
            .warnings
            .iter()
            .map(|warning| format!("in {}, {warning}", known.name));
        input.warnings.extend(own_warnings);
        let is_known = self.known_contigs(&is_in_genome, input, genome)?;
        let genes = CodingGenes::new(&self.annotation, &self.places, is_known.into_iter());
        Ok((
            genes,
            KnownTranscripts::new(self.annotation, &self.places, input.contigs.len()),
        ))
    }

    /// For each of the input's contigs, whether the reference tells which genes it has.
    fn known_contigs(
        &self,
        is_in_genome: &[bool],
        input: &mut Annotation,
        genome: &Genome,
    ) -> Result<Vec<bool>> {
        let known = &self.annotation;
        let mut is_covered = vec![false; input.contigs.len()];
        for &place in self.places.iter().flatten() {
            is_covered[place] = true;
        }
        let is_lost = |t: &&Transcript| self.places[t.contig].is_none() && !is_in_genome[t.contig];
        let lost = known.transcripts.iter().filter(is_lost);
        let uncovered = input.transcripts.iter().filter(|t| !is_covered[t.contig]);
        if 2 * uncovered.clone().count() > input.transcripts.len()
            && 2 * lost.clone().count() > known.transcripts.len()
        {
            let remedy = "use a reference for this genome, with the same names";
            return Err(checks::other_names(known, genome, remedy));
        }
        // Genes on a contig that nothing matches could be those of any contig that seems to have none.
        let stray = lost.clone().find(|t| may_code(t));
        if let Some(first) = uncovered.clone().next() {
            let count = uncovered.count();
            // A few scaffolds without genes are normal.
            let is_much = 10 * count > input.transcripts.len();
            let count = counted(count, "transcript");
            let contig = quoted(&input.contigs[first.contig].name);
            let what =
                format!("the reference has nothing on the contigs of {count}, such as {contig}");
            match stray {
                Some(stray) => input.warnings.push(format!(
                    "{what}, whose position is unknown because it names contigs that the genome \
                     lacks, such as {}",
                    quoted(&known.contigs[stray.contig].name)
                )),
                None if is_much => input
                    .warnings
                    .push(format!("{what}, so those are intergenic")),
                None => input.remarks.push(what),
            }
        }
        Ok(is_covered
            .iter()
            .map(|&is_covered| is_covered || stray.is_none())
            .collect())
    }
}

fn may_code(transcript: &Transcript) -> bool {
    transcript.annotated_coding || transcript.is_all_thick
}

fn may_be_orf(transcript: &Transcript) -> bool {
    transcript.is_all_thick && transcript.length().is_multiple_of(3)
}

fn no_coding_gene(reference: &Annotation) -> Error {
    let thick = match reference.transcripts.iter().any(|t| t.is_all_thick) {
        true => " (a thick part that is the whole BED row counts only if it is an ORF)",
        false => "",
    };
    Error::Input(format!(
        "{}: no gene has a CDS or the biotype protein_coding{thick}; pass a reference that marks \
         its coding genes, as lncfast's --gtf output for this file would",
        reference.name
    ))
}
