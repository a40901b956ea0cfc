//! An annotation and its genome as an input: workers splice whole genes at a time.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::genome::Genome;
use super::reference::Reference;
use super::splice_sites::Sample;
use super::{
    Annotation, CodingGenes, Comparison, GenomeStrand, KnownTranscripts, Placement, Position,
    SpliceSites, Transcript, checks, genes,
};
use crate::error::Result;
use crate::input::Batch;
use crate::input::letters::{self, SLACK};
use crate::input::{Chunk, Chunks, Context, Input, display_name, open_text};
use crate::threads::alongside;

/// What a transcript costs beside its letters, so that flawed ones fill a chunk too.
const RECORD_BYTES: usize = 64;

/// The files of an annotated input.
pub struct AnnotatedGenome {
    name: String,
    annotation: PathBuf,
    genome: PathBuf,
    reference: Option<PathBuf>,
    splice_sites: SpliceSites,
}

impl AnnotatedGenome {
    /// `reference` is an annotation of the known genes.
    pub fn new(
        annotation: PathBuf,
        genome: PathBuf,
        reference: Option<PathBuf>,
        splice_sites: SpliceSites,
    ) -> Self {
        Self {
            name: display_name(&annotation),
            annotation,
            genome,
            reference,
            splice_sites,
        }
    }
}

impl Input for AnnotatedGenome {
    fn name(&self) -> &str {
        &self.name
    }

    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks> {
        let uncounted = Context {
            bytes_read: Arc::default(),
            ..context.clone()
        };
        let read = |path: &Path| {
            let (name, text) = open_text(path, &uncounted)?;
            Annotation::read(&name, text)
        };
        let (annotation, reference) = alongside(
            || read(&self.annotation),
            || self.reference.as_deref().map(read).transpose(),
        )?;
        let (name, text) = open_text(&self.genome, &uncounted)?;
        let all = Loci::load(annotation?, &name, text, reference?, self.splice_sites)?;

        // Progress is told as the share of the annotation's file that has been handed out.
        let file_size = self.annotation.metadata().map_or(0, |file| file.len());
        let (context, mut start) = (context.clone(), 0);
        Ok(Box::new(std::iter::from_fn(move || {
            let chunk = all.genes_from(start, context.chunk_bytes)?;
            start = chunk.indices.end;
            let share = start as f64 / all.indices.end as f64;
            context
                .bytes_read
                .store((share * file_size as f64) as u64, Ordering::Relaxed);
            Some(Ok(Box::new(chunk) as Box<dyn Chunk>))
        })))
    }
}

#[derive(Debug)]
struct Loaded {
    annotation: Annotation,
    genome: Genome,
    reference: Option<(CodingGenes, KnownTranscripts)>,
}

/// Some whole genes of an annotation: where a batch's records came from.
#[derive(Debug, Clone)]
pub struct Loci {
    loaded: Arc<Loaded>,
    indices: Range<usize>,
}

impl Loci {
    /// All genes. Every fault is found here, before any result is written.
    pub fn load(
        mut annotation: Annotation,
        genome_name: &str,
        genome_text: impl Read,
        reference: Option<Annotation>,
        splice_sites: SpliceSites,
    ) -> Result<Self> {
        checks::limits(&annotation)?;
        let reference = reference
            .map(|known| Reference::new(known, &annotation))
            .transpose()?;
        let contigs = annotation.contigs.len();
        let introns = Sample::of(&annotation, contigs, Some);
        let known = reference.as_ref().map(|known| {
            (
                known,
                Sample::of(&known.annotation, contigs, |contig| known.places[contig]),
            )
        });
        let for_reference = known
            .iter()
            .flat_map(|(known, introns)| known.wanted().chain(introns.wanted()));
        let wanted = introns.wanted().chain(for_reference);
        let genome = Genome::read(genome_name, genome_text, &annotation, wanted)?;
        checks::against_genome(&mut annotation, &genome)?;
        if splice_sites == SpliceSites::Canonical {
            let known = known
                .map(|(known, introns)| (&known.annotation.name[..], introns.verdict(&genome)));
            checks::splice_sites(&mut annotation, &introns.verdict(&genome), known, &genome)?;
        }
        genes::make_ids_unique(&mut annotation);
        let reference = reference
            .map(|known| known.index(&mut annotation, &genome))
            .transpose()?;
        Ok(Self {
            indices: 0..annotation.transcripts.len(),
            loaded: Arc::new(Loaded {
                annotation,
                genome,
                reference,
            }),
        })
    }

    /// One for each record.
    pub fn transcripts(&self) -> &[Transcript] {
        &self.loaded.annotation.transcripts[self.indices.clone()]
    }

    /// The name of a transcript's contig.
    pub fn contig_name(&self, transcript: &Transcript) -> &[u8] {
        &self.loaded.annotation.contigs[transcript.contig].name
    }

    /// With a reference: where a transcript on this `strand` lies among its coding genes, and,
    /// if the genes of that contig are known, how the transcript compares with its transcripts.
    pub fn against_reference(
        &self,
        own: &Transcript,
        strand: GenomeStrand,
    ) -> Option<(Placement<'_>, Option<Comparison<'_>>)> {
        let (genes, transcripts) = self.loaded.reference.as_ref()?;
        let placement = genes.place(own, strand);
        let is_covered = placement.position != Position::Unknown;
        Some((placement, is_covered.then(|| transcripts.compare(own))))
    }

    /// What every user must see about the whole annotation, a sentence each: what was left out.
    pub fn warnings(&self) -> Vec<String> {
        checks::warnings(&self.loaded.annotation)
    }

    /// Plain notes on the whole annotation, such as how many transcripts have no strand.
    pub fn remarks(&self, trusts_strands: bool) -> Vec<String> {
        checks::remarks(&self.loaded.annotation, trusts_strands)
    }

    fn genes_from(&self, start: usize, chunk_bytes: usize) -> Option<Self> {
        let mut genes = self.transcripts()[start..].chunk_by(|a, b| a.gene == b.gene);
        let (mut end, mut size) = (start, 0);
        while size < chunk_bytes
            && let Some(gene) = genes.next()
        {
            (end, size) = (end + gene.len(), size + size_of(gene));
        }
        (start < end).then(|| Self {
            loaded: self.loaded.clone(),
            indices: start..end,
        })
    }
}

fn size_of(transcripts: &[Transcript]) -> usize {
    let spliced = transcripts
        .iter()
        .filter(|transcript| transcript.flaw.is_none());
    spliced.map(Transcript::length).sum::<u64>() as usize + RECORD_BYTES * transcripts.len()
}

impl Chunk for Loci {
    fn parse(&self, batch: &mut Batch) -> Result<()> {
        let (level, mut spliced) = (crate::simd::level(), Vec::new());
        for transcript in self.transcripts() {
            spliced.clear();
            if transcript.flaw.is_none() {
                self.loaded.genome.contigs[transcript.contig].splice(transcript, &mut spliced);
            }
            let copied = letters::copy(level, &spliced, batch.spare(spliced.len() + SLACK));
            batch.commit(&transcript.id, copied.length, copied.ambiguous);
        }
        batch.loci = Some(self.clone());
        Ok(())
    }

    fn size(&self) -> usize {
        size_of(self.transcripts())
    }
}
