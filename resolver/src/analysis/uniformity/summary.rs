//! Searching a function's graph for failures, and for what its callers need to know.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use smalt_lang::{limits, sort};

use super::graph::{Graph, Input, Label, Need, Node, Requirement, Source};
use crate::sem::{Function, LocalId, Span, TypeId, index_of};

/// What a value that leaves a function depends on.
#[derive(Clone, Default)]
pub(super) struct Dependencies {
    pub may_be_non_uniform: bool,
    pub inputs: SmallVec<[Input; 8]>,
}

#[derive(Clone, Default)]
pub(super) struct Summary {
    /// The inputs that must be uniform.
    pub needs: Vec<(Input, Need)>,
    pub result: Dependencies,
    /// What the pointer parameters into `function` memory point to afterwards. Those that get the
    /// same value share an entry, which lists their positions.
    pub outputs: Vec<(SmallVec<[usize; 2]>, Dependencies)>,
}

/// A path from a requirement to a source of non-uniformity.
pub(super) struct Failure {
    pub requirement: Requirement,
    /// The condition on the path that is nearest to the requirement.
    pub branch: Option<Span>,
    pub source: (Source, Span),
}

impl Summary {
    pub fn of(
        graph: &mut Graph,
        function: &Function,
        result: Node,
        outputs: &[(LocalId, Node)],
    ) -> (Summary, Vec<Failure>) {
        let (mut summary, mut failures) = (Summary::default(), Vec::new());

        // The searches share one round, so each node is charged to its most severe requirement,
        // and each source is reported once.
        sort::by_key(&mut graph.requirements, |requirement| Reverse(requirement.need.severity));
        graph.start_round();
        for index in 0..graph.requirements.len() {
            let requirement = graph.requirements[index];
            let needs_before = summary.needs.len();
            let mut nearest = None;
            graph.search(requirement.node, |node, label| match label {
                Label::Input(input) => summary.needs.push((input, requirement.need)),
                Label::Source(source, span) => _ = nearest.get_or_insert((node, (source, span))),
                Label::Plain | Label::Branch(_) => {}
            });
            if let Some((node, source)) = nearest.filter(|_| failures.len() <= limits::MESSAGES) {
                // Callers would only hear the same again.
                summary.needs.truncate(needs_before);
                let branches = graph.path(node).filter_map(|label| match label {
                    Label::Branch(span) => Some(span),
                    _ => None,
                });
                failures.push(Failure { requirement, branch: branches.last(), source });
            }
        }

        if function.entry_point.is_none() {
            if function.result != TypeId::VOID {
                summary.result = dependencies(graph, result);
            }
            let mut groups = IndexMap::<Node, SmallVec<_>, FxBuildHasher>::default();
            for &(param, node) in outputs {
                // Parameters are a function's first locals.
                groups.entry(node).or_default().push(index_of(param));
            }
            let of_group = |(node, positions)| (positions, dependencies(graph, node));
            summary.outputs = groups.into_iter().map(of_group).collect();
        }
        (summary, failures)
    }
}

fn dependencies(graph: &mut Graph, node: Node) -> Dependencies {
    let mut found = Dependencies::default();
    graph.start_round();
    graph.search(node, |_, label| match label {
        Label::Input(input) => found.inputs.push(input),
        Label::Source(..) => found.may_be_non_uniform = true,
        Label::Plain | Label::Branch(_) => {}
    });
    found
}
