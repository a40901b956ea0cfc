//! Reads any bytes as an annotation, splices it, and places it against itself.
//!
//! What follows a first 0xFF byte is the genome. Start from `fuzz/seeds/annotation`.

#![no_main]

use lncfast::annotation::{Annotation, Loci, Position, Strand};
use lncfast::error::{Error, Result};
use lncfast::input::Chunk;
use lncfast::sequence::Batch;

const GENOME: &[u8] = b">c\nATGGCCAAGTTTGGGCCCTAAnnRYacgt\nACGTTGCAACGTTGCA\n>d e\nGATTACA\n";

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
    let loci = Loci::load(annotation, "genome", genome, reference.transpose()?)?;
    loci.remarks(true);
    let mut batch = Batch::default();
    loci.parse(&mut batch)?;
    assert_eq!(batch.len(), loci.transcripts().len());
    for (record, transcript) in batch.iter().zip(loci.transcripts()) {
        let length = transcript.flaw.map_or(transcript.length(), |_| 0);
        assert_eq!(record.letters.len() as u64, length);
        assert_eq!(record.id(), transcript.id);
        if let Some(genes) = loci.coding_genes() {
            let placed = genes.place(transcript, Strand::Unknown);
            assert!(!transcript.annotated_coding || placed.position == Position::SenseOverlapping);
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0xFF);
    let (text, genome) = (parts.next().unwrap_or_default(), parts.next());
    match splice(text, genome.unwrap_or(GENOME)) {
        Ok(()) => {}
        Err(Error::Input(message)) => assert!(!message.contains('\n')),
        Err(other) => panic!("{other}"),
    }
});
