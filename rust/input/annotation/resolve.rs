//! Decides, once all rows are linked, which nodes are transcripts and what their genes are.

use std::collections::HashMap;

use super::graph::{GeneRows, Graph};
use super::kind::Kind;
use super::node::{Node, Part};
use super::{Annotation, Flaw, GenomeStrand, Span, Transcript};
use super::{clusters, covers, genes, merge, overlap, overlapping};
use crate::input::quoted;

/// More than gene, primary transcript and product; it also ends a cycle of parents.
const MAX_ANCESTORS: usize = 8;
/// More than the stretches of any trans-spliced gene. Each of its transcripts has a copy.
const MAX_PIECES: usize = 32;

impl Graph {
    pub fn finish(mut self, name: &str) -> Annotation {
        let warnings = self.cut_short().into_iter().collect();
        self.settle_shared_parts();
        self.pass_parts_on();
        self.settle_namesakes();
        self.drop_covered_parts();
        for number in 0..self.nodes.len() {
            self.inherit(number);
        }
        let mut transcripts = std::mem::take(&mut self.bed_rows);
        for transcript in &mut transcripts {
            // A file that marks its non-coding rows means what its thick parts say.
            if self.marks_noncoding {
                transcript.annotated_coding |= std::mem::take(&mut transcript.is_all_thick);
            }
            tidy_ids(transcript);
        }
        transcripts.reserve(self.nodes.len());
        for (number, node) in std::mem::take(&mut self.nodes).into_iter().enumerate() {
            let named_cds = match node.is_gene() && !node.has_exons && !node.parts.is_empty() {
                true => self.named_cds.remove(&number),
                false => None,
            };
            match named_cds.and_then(|rows| one_for_each_cds(&node, rows)) {
                Some(several) => transcripts.extend(several.filter_map(|n| self.transcript(n))),
                None => transcripts.extend(self.transcript(node)),
            }
        }
        genes::number(&mut transcripts, |transcript| {
            self.gene_rows(transcript)
                .is_some_and(|gene| gene.is_repeated)
        });
        Annotation {
            name: name.into(),
            contigs: self.contigs,
            transcripts,
            warnings,
            remarks: Vec::new(),
        }
    }

    /// A warning if the last transcript alone lacks exons that its row promises.
    fn cut_short(&self) -> Option<String> {
        let is_amiss =
            |node: &&Node| node.has_exons && !node.rows.is_empty() && !node.fits_its_row();
        let last = self.nodes.get(self.last_node).filter(is_amiss)?;
        let is_short = last.span() == Some(last.extent.clone());
        (is_short && self.nodes.iter().filter(is_amiss).count() == 1).then(|| {
            format!(
                "the exons of the last transcript, {}, do not reach the ends of its row, so the \
                 file may be cut short",
                quoted(&last.transcript.id)
            )
        })
    }

    /// A part that names a transcript is not also a transcript of its other parents: TAIR10 adds
    /// the protein, and Prokka the gene.
    fn settle_shared_parts(&mut self) {
        let is_transcript = |node: &Node| match node.kind {
            Some(Kind::Transcript) => true,
            Some(Kind::Other) | None => node.has_exons || !node.parents.is_empty(),
            _ => false,
        };
        let mut bystanders = Vec::new();
        for parents in std::mem::take(&mut self.co_parents) {
            let (transcripts, others): (Vec<_>, Vec<_>) = parents
                .iter()
                .partition(|&&parent| is_transcript(&self.nodes[parent]));
            let gene = others
                .iter()
                .copied()
                .find(|&other: &usize| self.nodes[other].is_gene());
            for &transcript in &transcripts {
                let node: &mut Node = &mut self.nodes[transcript];
                node.parents
                    .extend(gene.filter(|_| node.parents.is_empty()));
            }
            bystanders.extend(others.into_iter().filter(|_| !transcripts.is_empty()));
        }
        bystanders.sort_unstable();
        bystanders.dedup();
        for number in bystanders {
            self.nodes[number].parts.retain(|part| !part.is_shared);
        }
    }

    /// A protein's CDS belongs to the transcript that it derives from. The parts of an alignment
    /// are exons if it is a transcript's.
    fn pass_parts_on(&mut self) {
        for number in 0..self.nodes.len() {
            let node = &mut self.nodes[number];
            if let (Some(Kind::Protein), Some(&parent)) = (node.kind, node.parents.first()) {
                let (parts, code) = (
                    std::mem::take(&mut node.parts),
                    node.transcript.genetic_code,
                );
                let parent = &mut self.nodes[parent];
                parent.parts.extend(parts);
                parent.transcript.genetic_code = code.or(parent.transcript.genetic_code);
            } else if node.kind == Some(Kind::Transcript)
                && node
                    .parts
                    .first()
                    .is_some_and(|part| part.kind == Kind::AlignmentPart)
            {
                node.parts
                    .iter_mut()
                    .for_each(|part| part.kind = Kind::Exon);
            }
        }
    }

    /// Parts follow the last row of their id, which in a sorted file need not be their own. Each
    /// goes to the row that it lies in. Where rows overlap, that cannot be told.
    fn settle_namesakes(&mut self) {
        for last in (0..self.nodes.len()).rev() {
            let node = &mut self.nodes[last];
            if node.is_doubled
                && node.has_exons
                && (node.has_clashing_exons() || !node.fits_its_row())
            {
                node.transcript.flaw.get_or_insert(Flaw::RepeatedId);
            }
            if node.namesake.is_none() || node.is_gene() {
                continue;
            }
            let nodes = &mut self.nodes;
            let numbers: Vec<_> =
                std::iter::successors(Some(last), |&n| nodes[n].namesake.take()).collect();
            let placed = numbers
                .into_iter()
                .filter_map(|n| Some((nodes[n].span()?, n)));
            let mut namesakes: Vec<(Span, usize)> = placed.collect();
            namesakes.sort_by_key(|(span, _)| span.start);
            share_out(nodes, &namesakes);
        }
    }

    /// Exons or a CDS straight under a gene are no further transcript if its transcripts have them.
    fn drop_covered_parts(&mut self) {
        let mut covered: HashMap<usize, Vec<Span>> = HashMap::new();
        for node in &self.nodes {
            let has_parts = |&&parent: &&usize| {
                self.nodes[parent].is_gene() && !self.nodes[parent].parts.is_empty()
            };
            if let Some(&gene) = node.parents.iter().find(has_parts) {
                let parts = node.parts.iter().filter(|part| part.kind != Kind::Intron);
                covered
                    .entry(gene)
                    .or_default()
                    .extend(parts.map(|part| part.span.clone()));
            }
        }
        for (gene, mut exons) in covered {
            merge(&mut exons);
            let gene = &mut self.nodes[gene];
            let is_covered = |part: &Part| {
                let around = overlapping(&exons, &part.span).first();
                part.kind == Kind::Intron || around.is_some_and(|exon| covers(exon, &part.span))
            };
            if gene.parts.iter().all(is_covered) {
                gene.transcript.annotated_coding |= has_cds(&gene.parts);
                gene.parts.clear();
            }
        }
    }

    /// The nearest gene above a node. Failing that, the nearest ancestor that may be one, or else
    /// the farthest transcript. An operon is none.
    fn gene_of(&self, number: usize) -> Option<usize> {
        let parent = |&child: &usize| {
            let parents = self.nodes[child].parents.iter().copied();
            let parents = parents.filter(|&n| self.nodes[n].kind != Some(Kind::GeneGroup));
            parents.min_by_key(|&parent| !self.nodes[parent].is_gene())
        };
        let ancestors = std::iter::successors(parent(&number), parent).take(MAX_ANCESTORS);
        let gene = ancestors.clone().find(|&n| self.nodes[n].is_gene());
        if gene.is_some() || self.nodes[number].is_gene() {
            return gene;
        }
        let may_be_gene = |&n: &usize| self.nodes[n].kind != Some(Kind::Transcript);
        ancestors.clone().find(may_be_gene).or(ancestors.last())
    }

    /// Gives a node its gene's id, biotype and, if it is discontinuous, stretches.
    fn inherit(&mut self, number: usize) {
        let (node, gene) = (
            &self.nodes[number],
            self.gene_of(number).map(|n| &self.nodes[n]),
        );
        let (gene_id, is_coding) = match gene {
            Some(gene) => {
                // A primary transcript may stand in for a gene that only its `geneID` names.
                let is_transcript = gene.kind == Some(Kind::Transcript);
                let id =
                    Some(&gene.transcript.gene_id).filter(|id| is_transcript && !id.is_empty());
                (
                    Some(id.unwrap_or(&gene.transcript.id).clone()),
                    gene.transcript.annotated_coding,
                )
            }
            None if node.transcript.annotated_coding => (None, true),
            None => (
                None,
                self.gene_rows(&node.transcript)
                    .is_some_and(|gene| gene.is_coding),
            ),
        };
        // A CDS may name the gene as its parent, beside the gene's transcripts.
        let genetic_code = (node.transcript.genetic_code).or_else(|| gene?.transcript.genetic_code);
        let name_of_gene_row = gene.filter(|gene| gene.is_gene()).and_then(|gene| {
            let names = gene
                .transcript
                .attributes()
                .values([b"gene_name", b"Name", b"gene"]);
            names.into_iter().flatten().next().map(Box::from)
        });
        let mut lineage = std::iter::once(node).chain(gene);
        let is_pseudogene = lineage
            .clone()
            .any(|node| node.kind == Some(Kind::Pseudogene));
        let discontinuous = lineage.find(|node| (2..=MAX_PIECES).contains(&node.rows.len()));
        let rows = discontinuous.iter().flat_map(|node| &node.rows);
        let pieces = rows.map(|row| (row.span.clone(), row.strand)).collect();

        let node = &mut self.nodes[number];
        node.has_true_cds = !is_pseudogene && has_cds(&node.parts);
        node.transcript.pieces = pieces;
        node.transcript.name_of_gene_row = name_of_gene_row;
        node.transcript.genetic_code = genetic_code;
        node.transcript.annotated_coding |= is_coding;
        if let Some(gene_id) = gene_id {
            node.transcript.gene_id = gene_id;
        }
    }

    fn gene_rows(&self, transcript: &Transcript) -> Option<&GeneRows> {
        self.genes.get(&transcript.contig)?.get(&transcript.gene_id)
    }

    /// `None` unless the node is a transcript.
    fn transcript(&self, mut node: Node) -> Option<Transcript> {
        let mut transcript = std::mem::take(&mut node.transcript);
        transcript.exons = Some(node.exons()).filter(|exons| !exons.is_empty())?;
        let strand = node.strand();
        transcript.strand = strand.unwrap_or_default();
        if strand.is_none() {
            transcript.flaw.get_or_insert(Flaw::BothStrands);
        }
        let circumference = self.contigs[transcript.contig].circumference;
        if transcript.exons.len() > 1
            && circumference.is_some_and(|end| transcript.span() == (0..end))
        {
            transcript.flaw.get_or_insert(Flaw::ThroughOrigin);
        }
        transcript.pieces = match transcript.flaw {
            Some(_) => pieces(&transcript, &node),
            None => Box::default(),
        };
        transcript.annotated_coding |= node.has_true_cds;
        tidy_ids(&mut transcript);
        Some(transcript)
    }
}

fn tidy_ids(transcript: &mut Transcript) {
    if matches!(&transcript.gene_id[..], b"" | b"." | b"NA") {
        transcript.gene_id.clone_from(&transcript.id);
    }
    // An id ends at white space, in FASTA and in the table.
    let ids = transcript.id.iter_mut().chain(&mut transcript.gene_id);
    ids.filter(|byte| **byte == b' ' || byte.is_ascii_control())
        .for_each(|byte| *byte = b'_');
}

fn has_cds(parts: &[Part]) -> bool {
    parts.iter().any(|part| part.kind == Kind::Cds)
}

/// The stretches of a transcript whose gaps need not be introns: the rows of it or its gene, where
/// there are several and they hold every exon, or else the exons.
fn pieces(transcript: &Transcript, node: &Node) -> Box<[(Span, GenomeStrand)]> {
    let rows = &transcript.pieces;
    let is_held = |exon: &Span| rows.iter().any(|(row, _)| covers(row, exon));
    if transcript.exons.iter().all(is_held) {
        return rows.clone();
    }
    let mut pieces: Box<[_]> = transcript
        .exons
        .iter()
        .map(|exon| (exon.clone(), transcript.strand))
        .collect();
    for part in node.parts.iter().filter(|part| part.kind != Kind::Intron) {
        let index = transcript
            .exons
            .partition_point(|exon| exon.end <= part.span.start);
        if let Some((_, strand)) = pieces.get_mut(index) {
            *strand = part.strand;
        }
    }
    pieces
}

/// `namesakes` are in the order of their rows' starts.
fn share_out(nodes: &mut [Node], namesakes: &[(Span, usize)]) {
    let loci: Vec<_> = clusters(namesakes, |(span, _)| span.clone()).collect();
    for (span, number) in namesakes {
        let is_astray = |part: &mut Part| !overlap(span, &part.span);
        let strays: Vec<_> = nodes[*number].parts.extract_if(.., is_astray).collect();
        for part in strays {
            let locus = loci.partition_point(|locus| locus[0].0.start < part.span.end);
            nodes[loci[locus.saturating_sub(1)][0].1].parts.push(part);
        }
    }
    for locus in loci {
        let is_sound = match locus {
            [(span, only)] => nodes[*only]
                .parts
                .iter()
                .all(|part| overlap(span, &part.span)),
            _ => {
                locus
                    .iter()
                    .all(|(_, number)| nodes[*number].fits_its_row())
                    || locus
                        .iter()
                        .all(|(_, number)| nodes[*number].parts.is_empty())
            }
        };
        for (_, number) in locus.iter().filter(|_| !is_sound) {
            nodes[*number]
                .transcript
                .flaw
                .get_or_insert(Flaw::RepeatedId);
        }
    }
}

/// A transcript for each `ID` among the CDS rows straight under a gene, if there are several.
fn one_for_each_cds(
    gene: &Node,
    rows: Vec<(Vec<u8>, Part)>,
) -> Option<impl Iterator<Item = Node> + use<>> {
    let (mut numbers, mut nodes, count) = (HashMap::new(), Vec::new(), rows.len());
    for (id, part) in rows {
        let number = *numbers.entry(id.clone()).or_insert(nodes.len());
        if number == nodes.len() {
            let mut transcript = Transcript {
                id,
                ..gene.transcript.clone()
            };
            transcript.gene_id.clone_from(&gene.transcript.id);
            nodes.push(Node {
                transcript,
                has_true_cds: gene.has_true_cds,
                ..Node::default()
            });
        }
        nodes[number].parts.push(part);
    }
    // Some tools give each row of one CDS an ID of its own, which the phases betray.
    let is_one_cds = nodes.len() == count && gene.parts.iter().any(|part| part.starts_inside_codon);
    (nodes.len() > 1 && !is_one_cds).then(|| nodes.into_iter())
}
