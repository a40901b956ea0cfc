//! The private Python module `lncfast._core`. `python/lncfast/_core.pyi` has its types.

mod classes;
mod columns;
mod explain;
mod inputs;
mod lncrnas;
mod mitochondria;
mod models;
mod orfs;
mod orientation;
mod run;
mod sequences;
mod structure;
mod supply;
mod tasks;
mod training;

use pyo3::prelude::*;

use crate::error::Error;

pyo3::import_exception!(lncfast.errors, InputError);
pyo3::import_exception!(lncfast.errors, LncfastError);
pyo3::import_exception!(lncfast.errors, ModelError);
pyo3::import_exception!(lncfast.errors, UsageError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => InputError::new_err(message),
            Error::Model(message) => ModelError::new_err(message),
            Error::Usage(message) => UsageError::new_err(message),
            Error::Internal(message) => LncfastError::new_err(message),
        }
    }
}

#[pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::classes::{
        ClassModel, class_evidence, class_feature_task, classify_task, fit_base_learners,
    };
    #[pymodule_export]
    use super::lncrnas::{
        CallMemory, FastaGenes, GeneMap, LncrnaRules, Screen, gene_of_id, housekeeping_filter,
        ids_name_genes,
    };
    #[pymodule_export]
    use super::structure::{
        FoldModel, expected_fold_scores, fold_score_names, fold_task, graph_task, structure_file,
        structure_list, used_fold_scores,
    };
    #[pymodule_export]
    use super::training::{
        biotype_task, candidate_task, cds_candidate_task, fit_network, network_scores,
        pair_count_task, protein_filter, sketch_task, universal_feature_task,
    };
    #[pymodule_export]
    use super::{
        columns::join_column, explain::StrandView, inputs::Homologs, inputs::Input,
        inputs::embeds_genome, inputs::starts_as_gff3, inputs::text_size,
        mitochondria::mitochondrial_stretches, models::CodingModel, models::ModelFile,
        orfs::OrfReport, orientation::Tracker, run::Piece, run::Run, sequences::irregular_texts,
        sequences::reverse_complement, sequences::spectrum, sequences::translate, tasks::Task,
        tasks::gene_columns, tasks::kmer_task, tasks::lncrnapred_feature_task, tasks::predict_task,
        tasks::record_task,
    };
    use crate::models::coding::{lncrnapred, mitochondria, universal};
    use crate::tasks::predict::{
        FIXED_RULES, Label, RULES,
        files::report::{CATALOGUE_MEASURES, MEASURES},
    };
    use crate::{models::classes, orf, structure};

    #[pymodule_init]
    fn add_constants(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("SIMD", crate::simd::chosen().0)?;
        module.add("LABELS", Label::ALL.map(Label::name))?;
        module.add("REPORT_MEASURES", MEASURES.map(|(name, _)| name))?;
        module.add(
            "CATALOGUE_MEASURES",
            CATALOGUE_MEASURES.map(|(name, _)| name),
        )?;
        module.add(
            "LNCRNA_RULES",
            RULES
                .each_ref()
                .map(|rule| (rule.name, rule.count, rule.description)),
        )?;
        module.add("FIXED_LNCRNA_RULES", FIXED_RULES)?;
        module.add("LNCRNA_BIOTYPES", crate::input::annotation::LNCRNA_BIOTYPES)?;
        module.add(
            "POSITIONS",
            crate::input::annotation::Position::ALL.map(|position| position.name()),
        )?;
        module.add("MITOCHONDRIAL_CODES", mitochondria::CODES.map(u16::from))?;
        module.add("KNOWN_SHARE", crate::proteins::Likeness::KNOWN_SHARE)?;
        module.add("PAIR_TABLES", orf::composition::TABLES)?;
        module.add("PAIR_SCORES_PER_NAT", orf::scan::PER_NAT)?;
        module.add("ORF_FINDER_UNITS", orf::finder::UNITS)?;
        module.add("SHORTEST_CODING_ORF", lncrnapred::SHORTEST_CODING_ORF)?;
        module.add("UNIVERSAL_FEATURES", universal::descriptions())?;
        module.add("MAX_GRAPH", structure::graph::MAX_GRAPH)?;
        module.add("MAX_CLASSES", classes::MAX_CLASSES)?;
        module.add("OTHER_CLASS", classes::OTHER)?;
        module.add("CLASS_FEATURES", classes::features::FEATURES)
    }
}
