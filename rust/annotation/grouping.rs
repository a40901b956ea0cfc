//! Gathers rows into transcripts, and transcripts into genes.

use std::collections::HashMap;

use super::row::{Bed, Feature, Kind, Row};
use super::{Annotation, Contig, Flaw, Span, Strand, Transcript, merge};
use crate::error::{Error, Result};

/// More than gene, primary transcript and product; it also ends a cycle of parents.
const MAX_ANCESTORS: usize = 8;
const BIOTYPE_KEYS: [&[u8]; 5] = [
    b"transcript_type",
    b"transcript_biotype",
    b"gene_type",
    b"gene_biotype",
    b"biotype",
];

/// Whatever has an id: a transcript, or in GFF3 a gene too.
#[derive(Default)]
struct Node {
    /// Until the first exon row, `exons` holds the CDS and UTR rows, which may be all there is.
    transcript: Transcript,
    has_exon_rows: bool,
    /// From its own row, once that has been seen.
    declared: Option<(Kind, Span)>,
    parent: Option<usize>,
    /// Whether another transcript row has the same id.
    repeated: bool,
}

/// A contig, an id, and a gene id where the id alone is taken by another gene.
type Key = Vec<u8>;

#[derive(Default)]
pub struct Grouping {
    contigs: Vec<Contig>,
    contig_numbers: HashMap<Vec<u8>, usize>,
    nodes: Vec<Node>,
    node_numbers: HashMap<Key, usize>,
    key: Key,
    /// Most rows continue the last one's transcript, which spares the look-ups.
    last_contig: usize,
    last_node: usize,
}

impl Grouping {
    /// Takes a row, or says what is wrong with it.
    pub fn add(&mut self, row: Row, line: usize) -> std::result::Result<(), String> {
        match row {
            Row::Other => {}
            Row::Bed(bed) => self.add_bed(bed, line),
            Row::Feature(feature) => match feature.kind {
                Kind::Exon | Kind::Cds | Kind::OtherPart => return self.add_part(&feature, line),
                Kind::Region => {
                    let [circular] = feature.attributes.values([b"Is_circular"]);
                    let contig = self.contig(feature.contig);
                    self.contigs[contig].circular |= circular == Some(b"true");
                }
                Kind::Gene | Kind::Pseudogene | Kind::Transcript => self.declare(&feature, line),
            },
        }
        Ok(())
    }

    fn add_bed(&mut self, bed: Bed, line: usize) {
        let mut transcript = Transcript {
            contig: self.contig(bed.contig),
            strand: bed.strand,
            exons: bed.exons,
            annotated_coding: bed.has_cds,
            line,
            ..Transcript::default()
        };
        let place = |span: Span| format!(":{}-{}", span.start + 1, span.end);
        transcript.id = match bed.name {
            Some(name) => name.into(),
            None => [bed.contig, place(transcript.span()).as_bytes()].concat(),
        };
        self.nodes.push(Node {
            transcript,
            has_exon_rows: true,
            ..Node::default()
        });
    }

    fn add_part(&mut self, part: &Feature, line: usize) -> std::result::Result<(), String> {
        let attributes = || part.attributes.clone();
        if part.attributes.is_gff3()
            && let [Some(parents @ [_, ..])] = attributes().values([b"Parent"])
        {
            for parent in parents.split(|&byte| byte == b',') {
                if !parent.trim_ascii().is_empty() {
                    let node = self.node(part.contig, parent.trim_ascii(), b"", line);
                    self.nodes[node].add_part(part, !parents.contains(&b','));
                }
            }
            return Ok(());
        }
        match attributes().values([b"transcript_id", b"gene_id"]) {
            // NCBI leaves the id empty where the parts belong to the gene itself.
            [Some(id @ [_, ..]), gene_id] | [Some([]), gene_id @ Some(id @ [_, ..])] => {
                let node = self.node(part.contig, id, gene_id.unwrap_or_default(), line);
                self.nodes[node].add_part(part, true);
            }
            _ if part.kind == Kind::Exon => {
                return Err(
                    "the exon names no transcript; give it a transcript_id (GTF) or a \
                            Parent (GFF3)"
                        .into(),
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the row of a gene or a transcript.
    fn declare(&mut self, row: &Feature, line: usize) {
        let keys: [&[u8]; 5] = [b"ID", b"Parent", b"transcript_id", b"gene_id", b"geneID"];
        let [id, parents, transcript_id, gene_id, other_gene_id] =
            row.attributes.clone().values(keys);
        let gene_id = gene_id.or(other_gene_id).unwrap_or_default();
        let (id, parents) = match (id, transcript_id) {
            (Some(id), _) if row.attributes.is_gff3() => (id, parents),
            // Old GENCODE gives a gene's row its own id as transcript_id.
            (_, Some(id)) if row.kind != Kind::Gene => (id, None),
            _ => return,
        };
        if id.is_empty() {
            return;
        }
        let mut number = self.node(row.contig, id, gene_id, line);
        if self.nodes[number].declared.is_some() {
            if row.kind != Kind::Transcript {
                return;
            }
            // As in joined files: the exons that follow are the new transcript's.
            self.nodes[number].repeated = true;
            let contig = self.nodes[number].transcript.contig;
            let taken = self
                .numbered(contig, id, b"")
                .is_some_and(|first| first != number);
            self.numbered(contig, id, if taken { gene_id } else { b"" });
            number = self.create(contig, id, gene_id, line);
            self.nodes[number].repeated = true;
        }
        let parent = parents.and_then(|parents| parents.split(|&byte| byte == b',').next());
        let parent = parent.filter(|parent| !parent.is_empty());
        let parent = parent.map(|parent| self.node(row.contig, parent, b"", line));
        self.last_node = number;
        let node = &mut self.nodes[number];
        (node.declared, node.parent) = (Some((row.kind, row.span.clone())), parent);
        node.describe(row);
        node.orient(row.strand);
    }

    fn contig(&mut self, name: &[u8]) -> usize {
        if self
            .contigs
            .get(self.last_contig)
            .is_none_or(|last| last.name != name)
        {
            let number = self.contig_numbers.entry(name.into());
            self.last_contig = *number.or_insert(self.contigs.len());
            if self.last_contig == self.contigs.len() {
                self.contigs.push(Contig {
                    name: name.into(),
                    circular: false,
                });
            }
        }
        self.last_contig
    }

    /// The node of an id, made if need be. One id under two genes is two transcripts.
    fn node(&mut self, contig: &[u8], id: &[u8], gene_id: &[u8], line: usize) -> usize {
        let contig = self.contig(contig);
        let agrees = |known: &Transcript| {
            known.gene_id == gene_id || known.gene_id.is_empty() || gene_id.is_empty()
        };
        let last = self.nodes.get(self.last_node).map(|node| &node.transcript);
        if !last.is_some_and(|last| last.id == id && last.contig == contig && agrees(last)) {
            let found = match self.numbered(contig, id, b"") {
                Some(other) if !agrees(&self.nodes[other].transcript) => {
                    self.numbered(contig, id, gene_id)
                }
                found => found,
            };
            self.last_node = found.unwrap_or_else(|| self.create(contig, id, gene_id, line));
        }
        let known = &mut self.nodes[self.last_node].transcript.gene_id;
        if known.is_empty() {
            known.extend_from_slice(gene_id);
        }
        self.last_node
    }

    /// Looks a key up, and keeps it for [`Self::create`].
    fn numbered(&mut self, contig: usize, id: &[u8], gene_id: &[u8]) -> Option<usize> {
        self.key.clear();
        for part in [&contig.to_le_bytes(), id, b"\n", gene_id] {
            self.key.extend_from_slice(part);
        }
        self.node_numbers.get(&self.key).copied()
    }

    fn create(&mut self, contig: usize, id: &[u8], gene_id: &[u8], line: usize) -> usize {
        self.node_numbers.insert(self.key.clone(), self.nodes.len());
        let transcript = Transcript {
            id: id.into(),
            gene_id: gene_id.into(),
            contig,
            line,
            ..Transcript::default()
        };
        self.nodes.push(Node {
            transcript,
            ..Node::default()
        });
        self.nodes.len() - 1
    }

    /// The annotation, from a file that had at least one row.
    pub fn finish(mut self, name: &str) -> Result<Annotation> {
        if self
            .nodes
            .iter()
            .all(|node| node.transcript.exons.is_empty())
        {
            return Err(Error::Input(format!(
                "{name}: no transcript has an exon or CDS row; pass an annotation that has them"
            )));
        }
        for number in 0..self.nodes.len() {
            let ancestors = std::iter::successors(self.nodes[number].parent, |&parent| {
                self.nodes[parent].parent
            });
            if let Some(root) = ancestors.take(MAX_ANCESTORS).last() {
                let gene = &self.nodes[root].transcript;
                let (gene_id, coding) = (gene.id.clone(), gene.annotated_coding);
                let transcript = &mut self.nodes[number].transcript;
                transcript.gene_id = gene_id;
                transcript.annotated_coding |= coding;
            }
        }
        let mut transcripts: Vec<_> = self.nodes.into_iter().filter_map(Node::finish).collect();
        number_genes(&mut transcripts);
        Ok(Annotation {
            name: name.into(),
            contigs: self.contigs,
            transcripts,
        })
    }
}

impl Node {
    /// A part that several transcripts share does not describe any of them.
    fn add_part(&mut self, part: &Feature, is_own: bool) {
        if is_own && self.declared.is_none() && self.transcript.exons.is_empty() {
            self.describe(part);
        }
        self.orient(part.strand);
        self.transcript.annotated_coding |= part.kind == Kind::Cds;
        if part.kind == Kind::Exon && !self.has_exon_rows {
            self.transcript.exons.clear();
            self.has_exon_rows = true;
        }
        if part.kind == Kind::Exon || !self.has_exon_rows {
            self.transcript.exons.push(part.span.clone());
        }
    }

    fn describe(&mut self, row: &Feature) {
        let says_coding = |(key, value)| value == b"protein_coding" && BIOTYPE_KEYS.contains(&key);
        self.transcript.annotated_coding |= row.attributes.clone().any(says_coding);
        row.row_type.clone_into(&mut self.transcript.row_type);
        row.source.clone_into(&mut self.transcript.source);
        row.attributes.0.clone_into(&mut self.transcript.attributes);
    }

    fn orient(&mut self, strand: Strand) {
        match (self.transcript.strand, strand) {
            (Strand::Unknown, _) => self.transcript.strand = strand,
            (Strand::Plus, Strand::Minus) | (Strand::Minus, Strand::Plus) => {
                self.transcript.flaw = Some(Flaw::BothStrands);
            }
            _ => {}
        }
    }

    /// `None` unless it is a transcript.
    fn finish(self) -> Option<Transcript> {
        let mut transcript = self.transcript;
        merge(&mut transcript.exons);
        match self.declared {
            Some((Kind::Transcript, span)) if transcript.exons.is_empty() && !self.repeated => {
                transcript.exons.push(span);
            }
            _ if transcript.exons.is_empty() => return None,
            Some((_, span)) if self.repeated && span != transcript.span() => {
                transcript.flaw.get_or_insert(Flaw::RepeatedId);
            }
            _ => {}
        }
        if transcript.flaw == Some(Flaw::BothStrands) {
            transcript.strand = Strand::Unknown;
        }
        if matches!(&transcript.gene_id[..], b"" | b"." | b"NA") {
            transcript.gene_id.clone_from(&transcript.id);
        }
        // An id ends at white space, in FASTA and in the table.
        let ids = transcript.id.iter_mut().chain(&mut transcript.gene_id);
        ids.filter(|byte| byte.is_ascii_whitespace())
            .for_each(|byte| *byte = b'_');
        Some(transcript)
    }
}

/// Numbers the genes as they first appear, and brings each one's isoforms together.
fn number_genes(transcripts: &mut [Transcript]) {
    let mut numbers = HashMap::new();
    for Transcript {
        contig,
        gene_id,
        gene,
        ..
    } in transcripts.iter_mut()
    {
        let next = numbers.len();
        *gene = *numbers.entry((*contig, &**gene_id)).or_insert(next);
    }
    if !transcripts.is_sorted_by_key(|transcript| transcript.gene) {
        transcripts.sort_by_cached_key(|transcript| transcript.gene);
    }
}
