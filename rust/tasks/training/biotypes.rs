//! An annotation's transcripts with their biotypes, from which training makes its two sets.

use crate::error::Result;
use crate::input::Batch;
use crate::output::{Piece, Table};
use crate::pipeline::Task;

/// Tabulates `gene_id`, `biotype` and `sequence`.
pub struct BiotypeTask;

impl Task for BiotypeTask {
    fn process(&self, batch: &Batch) -> Result<Piece> {
        let transcripts = || batch.loci.iter().flat_map(|loci| loci.transcripts());
        // The file's own ids: copies of a gene, as on X and Y, must stay on one side of a split.
        let genes = transcripts().map(|t| t.original_gene_id.as_deref().unwrap_or(&t.gene_id));
        let table = Table::new(batch.len())
            .text("gene_id", genes)
            .text(
                "biotype",
                transcripts()
                    .zip(batch.iter())
                    .map(|(t, r)| t.biotype(r.letters)),
            )
            .text("sequence", batch.iter().map(|record| record.letters));
        Ok(table.into())
    }
}
