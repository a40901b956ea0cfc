//! Links rows by their ids as they are read. A parent may come before or after its children.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use super::attributes::unescape;
use super::bed::{Bed, Thick};
use super::kind::{self, Kind};
use super::node::{Node, Part};
use super::row::{Feature, number};
use super::{Contig, MIN_INTRON, Span, Transcript, covers, merge, overlap};

/// What the rows of a gene say, where its transcripts find it by id.
#[derive(Default)]
pub struct GeneRows {
    pub is_coding: bool,
    /// Whether the id was declared again, as in joined files.
    pub is_repeated: bool,
}

/// What a row is to the node that already has its id.
enum Repeat {
    /// It adds nothing.
    Redundant,
    /// The same row again, before any part.
    Doubled,
    /// Another stretch of a discontinuous feature.
    Continuation,
    /// Another feature of the same kind, as in joined files.
    Namesake,
    /// A transcript that has its gene's id, say.
    Unrelated,
}

#[derive(Default)]
pub struct Graph {
    pub contigs: Vec<Contig>,
    pub nodes: Vec<Node>,
    /// These need no linking.
    pub bed_rows: Vec<Transcript>,
    /// The parents of each part that has several.
    pub co_parents: Vec<Vec<usize>>,
    /// The CDS rows and their `ID`s, for each parent that was not known to be a transcript.
    pub named_cds: HashMap<usize, Vec<(Vec<u8>, Part)>>,
    /// By contig and id.
    pub genes: HashMap<usize, HashMap<Vec<u8>, GeneRows>>,
    /// Whether the rows tell any transcript's exons.
    pub has_models: bool,
    /// Whether some BED row has an empty thick part.
    pub marks_noncoding: bool,
    /// Most rows continue the last one's transcript, which spares the look-ups.
    pub last_node: usize,
    last_contig: (Vec<u8>, usize),
    contig_numbers: HashMap<Vec<u8>, usize>,
    /// By the hash of a contig and an id, which spares a copy of each id. A taken slot passes on to
    /// the next number.
    node_numbers: HashMap<u64, usize>,
    section: usize,
    file: usize,
}

impl Graph {
    /// After GFF3's `###`, a row with a known id is a new feature.
    pub fn close_features(&mut self) {
        self.section += 1;
    }

    /// In joined files, each has ids of its own.
    pub fn begin_file(&mut self) {
        self.close_features();
        self.file += 1;
    }

    /// Whether `line` named a parent that no row declares, and that starts the previous one's id.
    pub fn names_a_cut_id(&self, line: usize) -> bool {
        let [.., whole, cut] = &self.nodes[..] else {
            return false;
        };
        let is_new = cut.transcript.line == line && cut.rows.is_empty() && !cut.parts.is_empty();
        let is_within = whole.span().is_some_and(|span| covers(&span, &cut.extent));
        let (whole, cut) = (&whole.transcript.id, &cut.transcript.id);
        is_new && is_within && whole.len() > cut.len() && whole.starts_with(cut)
    }

    pub fn add_bed(&mut self, mut bed: Bed, line: usize) {
        let [gene_id, other_gene_id] = bed.attributes.values([b"geneID", b"gene_id"]);
        merge(&mut bed.exons);
        let contig = self.contig(bed.contig, false);
        let mut transcript = Transcript {
            id: bed
                .name
                .map_or_else(|| self.place(contig, &bed.span), Vec::from),
            gene_id: gene_id.or(other_gene_id).unwrap_or_default().into(),
            contig,
            strand: bed.strand,
            exons: bed.exons,
            annotated_coding: bed.thick == Thick::Cds || bed.attributes.says_coding(),
            is_all_thick: bed.thick == Thick::WholeRow,
            line,
            ..Transcript::default()
        };
        if !bed.attributes.0.is_empty() {
            transcript.describe(b"", b"", &bed.attributes);
        }
        self.marks_noncoding |= bed.thick == Thick::Empty;
        self.has_models = true;
        self.bed_rows.push(transcript);
    }

    /// Takes a row that is a feature of its own, though it has no id.
    pub fn add_unnamed(&mut self, row: &Feature, line: usize) {
        let contig = self.contig(row.contig, true);
        let node = self.node(contig, &self.place(contig, &row.span), None, line);
        self.nodes[node].add_part(row, false);
    }

    /// Takes a row of an alignment. Its blocks are the exons, unless `match_part` rows give them.
    pub fn add_alignment(&mut self, row: &Feature, line: usize) {
        let [id, parent, gap] = row.attributes.values([b"ID", b"Parent", b"Gap"]);
        let contig = self.contig(row.contig, true);
        let is_part = row.kind == Kind::AlignmentPart;
        let id = match if is_part { parent } else { id } {
            Some(id @ [_, ..]) => unescape(id),
            _ => Cow::Owned(self.place(contig, &row.span)),
        };
        let kind = if is_part {
            Kind::AlignmentPart
        } else {
            Kind::Transcript
        };
        let blocks = aligned_blocks(&row.span, gap.unwrap_or_default());
        let node = self.owner(contig, &id, row, line);
        let node = &mut self.nodes[node];
        for span in blocks {
            let attributes = row.attributes.clone();
            let block = Feature {
                kind,
                span,
                attributes,
                ..*row
            };
            match is_part {
                true => node.add_part(&block, false),
                false => node.add_row(&block),
            }
        }
    }

    /// Gives an exon or another part to its transcripts. Returns whether it names any.
    pub fn add_part(&mut self, row: &Feature, line: usize) -> bool {
        let is_gff3 = row.attributes.is_gff3();
        let contig = self.contig(row.contig, is_gff3);
        let is_named = is_gff3 && self.add_to_parents(contig, row, b"Parent", line)
            || self.add_by_transcript_id(contig, row, line)
            // Prokka and Prodigal give a CDS no parent.
            || is_gff3 && row.kind == Kind::Cds && [&b"Derives_from"[..], b"ID"]
                .iter()
                .any(|key| self.add_to_parents(contig, row, key, line));
        self.has_models |= is_named && row.kind != Kind::Codon;
        is_named
    }

    fn add_to_parents(&mut self, contig: usize, row: &Feature, key: &[u8], line: usize) -> bool {
        let [Some(parents)] = row.attributes.values([key]) else {
            return false;
        };
        let is_shared = ids(parents).nth(1).is_some();
        let mut co_parents = Vec::new();
        for parent in ids(parents) {
            let number = self.owner(contig, &parent, row, line);
            self.nodes[number].add_part(row, is_shared);
            if is_shared {
                co_parents.push(number);
            } else if row.kind == Kind::Cds
                && self.nodes[number].kind.is_none_or(Kind::is_gene)
                && let [Some(id @ [_, ..])] = row.attributes.values([b"ID"])
            {
                let named = self.named_cds.entry(number).or_default();
                named.push((unescape(id).into(), Part::of(row)));
            }
        }
        if is_shared && self.co_parents.last() != Some(&co_parents) {
            self.co_parents.push(co_parents);
        }
        ids(parents).next().is_some()
    }

    /// The node that a part names. In a later file, the id is a new transcript's, unless the part
    /// fits the old one: a file of genes may have been joined to a file of their exons.
    fn owner(&mut self, contig: usize, id: &[u8], row: &Feature, line: usize) -> usize {
        let number = self.node(contig, id, None, line);
        let node = &mut self.nodes[number];
        let has_its_like = node.has_exons && row.kind == Kind::Exon;
        if node.transcript.file != self.file && (has_its_like || !overlap(&node.extent, &row.span))
        {
            return self.replace(contig, id, None, line);
        }
        node.transcript.file = self.file;
        number
    }

    fn add_by_transcript_id(&mut self, contig: usize, row: &Feature, line: usize) -> bool {
        let [transcript_id, gene_id] = row.attributes.values([b"transcript_id", b"gene_id"]);
        let id = match (transcript_id, gene_id) {
            // NCBI leaves the id empty where the parts belong to the gene itself.
            (Some(id @ [_, ..]), _) | (Some([]), Some(id @ [_, ..])) => id,
            _ => return false,
        };
        let mut number = self.node(contig, id, gene_id, line);
        if self.nodes[number].rows.is_empty() {
            let (exon_number, protein_id) = numbering(row);
            if starts_anew(&self.nodes[number], row, exon_number, protein_id) {
                number = self.replace(contig, id, gene_id, line);
            }
            let node = &mut self.nodes[number];
            node.part_numbers |= exon_number;
            node.exon_numbers |= if row.kind == Kind::Exon {
                exon_number
            } else {
                0
            };
            if let Some(id) = protein_id.filter(|_| node.protein_id.is_empty()) {
                node.protein_id = id.into();
            }
        }
        self.nodes[number].add_part(row, false);
        true
    }

    /// Takes a row that is no part: a gene, a transcript, or whatever else may be a parent.
    pub fn declare(&mut self, row: &Feature, line: usize) {
        let is_gff3 = row.attributes.is_gff3();
        let contig = self.contig(row.contig, is_gff3);
        if is_gff3 && self.declare_by_id(contig, row, line) {
            return;
        }
        if !row.kind.is_gene() && row.kind != Kind::Transcript {
            return;
        }
        let bare_id = row.attributes.bare_id();
        let [transcript_id, gene_id] = row.attributes.values([b"transcript_id", b"gene_id"]);
        // Old GENCODE gives a gene's row its own id as transcript_id.
        let transcript_id = match row.kind {
            Kind::Gene => None,
            Kind::Pseudogene => transcript_id,
            _ => transcript_id.or(bare_id),
        };
        if let Some(id @ [_, ..]) = transcript_id {
            if let Some(number) = self.add_row(contig, id, gene_id, &[], row, line) {
                self.nodes[number].is_bare = bare_id.is_some();
            }
        } else if let Some(id) = gene_id.or(bare_id).filter(|_| row.kind.is_gene()) {
            let gene = self.genes.entry(contig).or_default().entry(id.into());
            let gene = gene.and_modify(|gene| gene.is_repeated = true).or_default();
            gene.is_coding |= row.attributes.says_coding();
        }
    }

    /// Returns whether the row has an `ID`.
    fn declare_by_id(&mut self, contig: usize, row: &Feature, line: usize) -> bool {
        let [
            id,
            mut parents,
            gene_id,
            other_gene_id,
            derives_from,
            circular,
        ] = row.attributes.values([
            b"ID",
            b"Parent",
            b"gene_id",
            b"geneID",
            b"Derives_from",
            b"Is_circular",
        ]);
        if circular.is_some_and(|value| value.eq_ignore_ascii_case(b"true")) {
            self.contigs[contig].circumference = Some(row.span.end);
        }
        if row.kind == Kind::Protein {
            parents = parents.or(derives_from);
        }
        let id = match id {
            Some(id @ [_, ..]) => unescape(id),
            // Only a feature that has children needs an ID; an mRNA without one has lost them.
            _ if is_small_rna(row) => Cow::Owned(self.place(contig, &row.span)),
            _ => return false,
        };
        let parents = ids(parents.unwrap_or_default());
        let mut parents: Vec<_> = parents
            .map(|id| self.node(contig, &id, None, line))
            .collect();
        if let Some(number) = self.add_row(contig, &id, None, &parents, row, line) {
            parents.retain(|&parent| parent != number);
            for &parent in &parents {
                self.nodes[parent].has_children = true;
            }
            let node = &mut self.nodes[number];
            node.parents = parents;
            if let Some(gene_id) = gene_id.or(other_gene_id) {
                node.transcript.gene_id = unescape(gene_id).into();
            }
        }
        true
    }

    /// Returns the node, if this is its first row.
    fn add_row(
        &mut self,
        contig: usize,
        id: &[u8],
        gene_id: Option<&[u8]>,
        parents: &[usize],
        row: &Feature,
        line: usize,
    ) -> Option<usize> {
        let known = self.node(contig, id, gene_id, line);
        let mut number = known;
        match self.repeat(known, parents, row) {
            None => {}
            Some(Repeat::Redundant) => return None,
            Some(Repeat::Doubled) => {
                self.nodes[known].is_doubled = true;
                return None;
            }
            Some(Repeat::Continuation) => {
                self.nodes[known].add_row(row);
                self.has_models |= row.kind == Kind::Transcript;
                return None;
            }
            Some(Repeat::Unrelated) => number = self.replace(contig, id, gene_id, line),
            Some(Repeat::Namesake) => {
                number = self.replace(contig, id, gene_id, line);
                self.nodes[number].namesake = Some(known);
                if row.kind.is_gene() {
                    self.genes
                        .entry(contig)
                        .or_default()
                        .entry(id.into())
                        .or_default()
                        .is_repeated = true;
                }
            }
        }
        let node = &mut self.nodes[number];
        (node.section, node.transcript.file) = (self.section, self.file);
        node.add_row(row);
        Some(number)
    }

    /// `None` if the row is the one that the node was waiting for.
    fn repeat(&self, known: usize, parents: &[usize], row: &Feature) -> Option<Repeat> {
        let node = &self.nodes[known];
        let Some(last) = node.rows.last() else {
            let is_elsewhere = !node.parts.is_empty() && !overlap(&node.extent, &row.span);
            return (is_elsewhere && node.transcript.file != self.file)
                .then_some(Repeat::Unrelated);
        };
        let (is_gff3, overlaps) = (row.attributes.is_gff3(), overlap(&last.span, &row.span));
        if is_gff3 && last.kind != row.kind {
            let outranks = row.kind == Kind::Transcript || row.kind.is_gene() && !overlaps;
            return Some(if outranks {
                Repeat::Unrelated
            } else {
                Repeat::Redundant
            });
        }
        // BRAKER has both a `transcript` and an `mRNA` row.
        if overlaps && node.transcript.row_type() != row.row_type && node.section == self.section {
            return Some(Repeat::Redundant);
        }
        let is_open = node.parts.is_empty() && !node.has_children && node.section == self.section;
        if is_open && last.span == row.span {
            return Some(Repeat::Doubled);
        }
        let is_in_parent = |&parent: &usize| {
            let parent = &self.nodes[parent];
            parent.is_gene() && covers(&parent.extent, &row.span) && node.section == self.section
        };
        let is_one_feature = is_open || parents.first().is_some_and(is_in_parent);
        let is_marked =
            row.attributes.says_trans_spliced() || row.attributes.values([b"part"])[0].is_some();
        let continues = is_gff3 && !overlaps && is_one_feature && node.parents == parents
            || is_marked && node.transcript.file == self.file;
        Some(if continues {
            Repeat::Continuation
        } else {
            Repeat::Namesake
        })
    }

    /// A contig is named by its first word, as in FASTA.
    fn contig(&mut self, column: &[u8], is_escaped: bool) -> usize {
        if self.contigs.is_empty() || self.last_contig.0 != column {
            let text = if is_escaped {
                unescape(column)
            } else {
                column.into()
            };
            let name = text
                .split(u8::is_ascii_whitespace)
                .next()
                .unwrap_or_default();
            let next = self.contigs.len();
            let number = *self.contig_numbers.entry(name.into()).or_insert(next);
            if number == next {
                self.contigs.push(Contig {
                    name: name.into(),
                    circumference: None,
                });
            }
            column.clone_into(&mut self.last_contig.0);
            self.last_contig.1 = number;
        }
        self.last_contig.1
    }

    /// The id of a feature that has none, such as `chr1:101-600`.
    fn place(&self, contig: usize, span: &Span) -> Vec<u8> {
        let range = format!(":{}-{}", span.start + 1, span.end);
        [&self.contigs[contig].name, range.as_bytes()].concat()
    }

    /// The node of an id, made if need be. In GTF, one id under two genes is two transcripts.
    fn node(&mut self, contig: usize, id: &[u8], gene_id: Option<&[u8]>, line: usize) -> usize {
        let is_it = |last: &Node| {
            last.transcript.id == id && last.transcript.contig == contig && agrees(last, gene_id)
        };
        if !self.nodes.get(self.last_node).is_some_and(is_it) {
            let (slot, found) = self.look_up(contig, id, gene_id);
            self.last_node = found.unwrap_or_else(|| self.create(slot, contig, id, line));
        }
        self.name_gene(gene_id)
    }

    /// A new node, which takes the id over.
    fn replace(&mut self, contig: usize, id: &[u8], gene_id: Option<&[u8]>, line: usize) -> usize {
        let (slot, _) = self.look_up(contig, id, gene_id);
        self.last_node = self.create(slot, contig, id, line);
        self.name_gene(gene_id)
    }

    fn name_gene(&mut self, gene_id: Option<&[u8]>) -> usize {
        let node = &mut self.nodes[self.last_node];
        if let Some(gene_id) = gene_id.filter(|_| !node.has_gene_id) {
            (node.transcript.gene_id, node.has_gene_id) = (gene_id.into(), true);
        }
        self.last_node
    }

    /// The slot of an id, and the node in it. The gene is part of the key only where the id alone
    /// is taken by another gene's transcript.
    fn look_up(&self, contig: usize, id: &[u8], gene_id: Option<&[u8]>) -> (u64, Option<usize>) {
        let has_id = |node: &Node| node.transcript.contig == contig && node.transcript.id == id;
        match self.probe((contig, id), has_id) {
            (_, Some(first)) if !agrees(&self.nodes[first], gene_id) => self
                .probe((contig, id, gene_id), |node| {
                    has_id(node) && agrees(node, gene_id)
                }),
            found => found,
        }
    }

    fn probe(&self, key: impl Hash, is_it: impl Fn(&Node) -> bool) -> (u64, Option<usize>) {
        let mut slot = self.node_numbers.hasher().hash_one(key);
        loop {
            match self.node_numbers.get(&slot) {
                Some(&other) if !is_it(&self.nodes[other]) => slot = slot.wrapping_add(1),
                found => return (slot, found.copied()),
            }
        }
    }

    fn create(&mut self, slot: u64, contig: usize, id: &[u8], line: usize) -> usize {
        self.node_numbers.insert(slot, self.nodes.len());
        let transcript = Transcript {
            id: id.into(),
            contig,
            line,
            file: self.file,
            ..Transcript::default()
        };
        // The last node is complete as a rule. It keeps a tight copy, and hands its room on.
        let mut parts = Vec::new();
        if let Some(last) = self.nodes.last_mut() {
            parts = std::mem::take(&mut last.parts);
            last.parts = parts.clone();
            parts.clear();
        }
        self.nodes.push(Node {
            transcript,
            parts,
            ..Node::default()
        });
        self.nodes.len() - 1
    }
}

/// A missing gene id agrees with any, but an empty one only with an empty one.
fn agrees(node: &Node, gene_id: Option<&[u8]>) -> bool {
    !node.has_gene_id || gene_id.is_none_or(|id| id == node.transcript.gene_id)
}

/// Whether it is a tRNA or the like, which barrnap writes as one row.
fn is_small_rna(row: &Feature) -> bool {
    let term = kind::term(row.row_type);
    term.ends_with(b"RNA") && term != b"mRNA" && row.attributes.values([b"transcript_id"]) == [None]
}

/// The ids in a `Parent` attribute.
fn ids(list: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let ids = list.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
    ids.filter(|id| !id.is_empty()).map(unescape)
}

/// A GTF part's `exon_number` as a bit, or 0, and its `protein_id`.
fn numbering<'a>(row: &Feature<'a>) -> (u64, Option<&'a [u8]>) {
    let [exon_number, protein_id] = match row.kind {
        Kind::Exon => [row.attributes.values([b"exon_number"])[0], None],
        Kind::Cds => row.attributes.values([b"exon_number", b"protein_id"]),
        _ => [None, None],
    };
    let bit = match exon_number.map(number) {
        Some(Ok(number @ 1..64)) => 1 << number,
        _ => 0,
    };
    (bit, protein_id.filter(|id| !id.is_empty()))
}

/// Whether a GTF part begins another transcript of the same id, where no row declares either.
/// NCBI calls all those of an organelle or a virus `unknown_transcript_1`.
fn starts_anew(node: &Node, row: &Feature, exon_number: u64, protein_id: Option<&[u8]>) -> bool {
    let Some(last) = node.parts.last() else {
        return false;
    };
    let is_outside = !overlap(&node.extent, &row.span);
    let repeats_exon = row.kind == Kind::Exon && node.exon_numbers & exon_number != 0;
    let is_other_protein = protein_id.is_some_and(|id| match node.has_exons {
        true => is_outside && node.has_gene_id && node.transcript.gene_id.is_empty(),
        false => !node.protein_id.is_empty() && *node.protein_id != *id,
    });
    repeats_exon && last.span != row.span
        || node.part_numbers & exon_number != 0 && is_outside
        || is_other_protein
}

/// Cuts an alignment's row at the long deletions of its `Gap`, such as `M451 D3499 M501`.
fn aligned_blocks(span: &Span, gap: &[u8]) -> Vec<Span> {
    let (mut blocks, mut start, mut at) = (Vec::new(), span.start, span.start);
    for step in gap.split(|byte| b" +".contains(byte)) {
        if let [code @ (b'M' | b'D' | b'N'), length @ ..] = step
            && let Ok(length) = number(length)
        {
            let next = span.end.min(at + length);
            if *code != b'M' && length >= MIN_INTRON {
                blocks.push(start..at);
                start = next;
            }
            at = next;
        }
    }
    blocks.push(start..span.end);
    blocks.retain(|block| !block.is_empty());
    blocks
}
