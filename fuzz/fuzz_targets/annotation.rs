//! Reads any bytes as an annotation, splices it, and places it against itself.
//!
//! What follows a first 0xFF byte is the genome. Start from `fuzz/seeds/annotation`.

#![no_main]

use std::collections::HashSet;

use lncfast::error::{Error, Result};
use lncfast::input::Batch;
use lncfast::input::Chunk;
use lncfast::input::annotation::{Annotation, Flaw, GenomeStrand, Loci, Position, SpliceSites};

const LINES: &[u8] = b"ATGGCCAAGTTTGGGCCCTAAnnRYacgt\nACGTTGCAACGTTGCA\n";

fn splice(text: &[u8], genome: &[u8]) -> Result<()> {
    let annotation = Annotation::read("annotation", text)?;
    for transcript in &annotation.transcripts {
        let exons = &transcript.exons;
        assert!(!exons.is_empty() && exons.iter().all(|exon| exon.start < exon.end));
        assert!(exons.windows(2).all(|pair| pair[0].end < pair[1].start));
        assert!(!transcript.id.is_empty() && !transcript.gene_id.is_empty());
    }
    assert!(annotation.transcripts.is_sorted_by_key(|t| t.gene));

    let has_coding = annotation.transcripts.iter().any(|t| t.annotated_coding);
    let reference = has_coding.then(|| Annotation::read("reference", text));
    let reference = reference.transpose()?;
    let loci = Loci::load(
        annotation,
        "genome",
        genome,
        reference,
        SpliceSites::Canonical,
    )?;
    let mut sentences = loci.warnings().into_iter().chain(loci.remarks(true));
    assert!(sentences.all(|sentence| !sentence.contains('\n')));
    let (mut ids, mut gene_ids) = (HashSet::new(), HashSet::new());
    for gene in loci.transcripts().chunk_by(|a, b| a.gene == b.gene) {
        assert!(gene_ids.insert(&gene[0].gene_id));
        assert!(
            gene.iter()
                .all(|t| ids.insert(&t.id) && t.gene_id == gene[0].gene_id)
        );
    }
    let mut batch = Batch::default();
    loci.parse(&mut batch)?;
    assert_eq!(batch.len(), loci.transcripts().len());
    for (record, transcript) in batch.iter().zip(loci.transcripts()) {
        let length = transcript.flaw.map_or(transcript.length(), |_| 0);
        assert_eq!(record.letters.len() as u64, length);
        assert_eq!(record.id(), transcript.id);
        if let Some((placed, _)) = loci.against_reference(transcript, GenomeStrand::Unknown) {
            match transcript.flaw {
                Some(Flaw::MissingContig) => assert_eq!(placed.position, Position::Unknown),
                _ if transcript.annotated_coding => {
                    assert_eq!(placed.position, Position::SenseOverlapping)
                }
                _ => {}
            }
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0xFF);
    let (text, genome) = (parts.next().unwrap_or_default(), parts.next());
    let usual = [b">c\n", &LINES.repeat(25)[..], b">d e\nGATTACA\n"].concat();
    match splice(text, genome.unwrap_or(&usual)) {
        Ok(()) => {}
        Err(Error::Input(message)) => assert!(!message.contains('\n')),
        Err(other) => panic!("{other}"),
    }
});
