//! The graph of one function.

use smalt_lang::{Severity, limits};

use crate::sem::{Builtin, Function, FunctionId, GlobalId, LocalId, Span};

/// A value, or a point of control flow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Node(u32);

impl Node {
    /// What depends on nothing.
    pub const UNIFORM: Node = Node(0);
    /// Control flow at the start of the function.
    pub const START: Node = Node(1);
}

/// Where non-uniformity comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    StageInput(LocalId),
    Variable(GlobalId),
    /// Memory that other invocations can write, behind a pointer parameter.
    SharedMemory,
    Builtin(Builtin),
    Result(FunctionId),
    /// What the function writes through a pointer argument.
    Output(FunctionId),
}

/// What a function's caller decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    Flow,
    /// The parameter at this position. A pointer into `function` memory stands for what is there,
    /// as if it were a variable; any other pointer only for where it points.
    Parameter(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Label {
    Plain,
    /// Control flow that depends on the condition here.
    Branch(Span),
    Source(Source, Span),
    Input(Input),
}

/// The call of a builtin that something must be uniform for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Need {
    pub severity: Severity,
    pub builtin: Builtin,
    pub span: Span,
}

/// A node that must be uniform.
#[derive(Clone, Copy, Debug)]
pub(super) struct Requirement {
    pub node: Node,
    pub need: Need,
    /// The call or the argument, in this function.
    pub span: Span,
    /// The function that leads to the builtin, unless this is the builtin's own call.
    pub callee: Option<FunctionId>,
    pub is_argument: bool,
}

const NO_EDGE: u32 = u32::MAX;

struct Vertex {
    label: Label,
    first_edge: u32,
    /// The round of searches that last reached it, and from where.
    round: u32,
    parent: Node,
}

struct Edge {
    to: Node,
    next: u32,
}

#[derive(Default)]
pub(super) struct Graph {
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    pub requirements: Vec<Requirement>,
    round: u32,
    queue: Vec<Node>,
}

impl Graph {
    /// Empties the graph, keeping its memory.
    pub fn reset(&mut self, function: &Function) {
        self.vertices.clear();
        self.edges.clear();
        self.requirements.clear();
        self.vertices.reserve(function.exprs.bound() / 4 + 8);
        self.edges.reserve(function.exprs.bound() / 2);
        self.add(Label::Plain);
        self.add(Label::Input(Input::Flow));
    }

    #[inline]
    pub fn add(&mut self, label: Label) -> Node {
        self.vertices.push(Vertex { label, first_edge: NO_EDGE, round: 0, parent: Node::UNIFORM });
        Node(self.vertices.len() as u32 - 1)
    }

    #[inline]
    pub fn link(&mut self, from: Node, to: Node) {
        if to != Node::UNIFORM {
            let first = &mut self.vertices[from.0 as usize].first_edge;
            let next = std::mem::replace(first, self.edges.len() as u32);
            self.edges.push(Edge { to, next });
        }
    }

    /// A node that is uniform only if both are.
    #[inline]
    pub fn both(&mut self, first: Node, second: Node) -> Node {
        if first == Node::UNIFORM || first == second {
            return second;
        } else if second == Node::UNIFORM {
            return first;
        }
        let node = self.add(Label::Plain);
        self.link(node, first);
        self.link(node, second);
        node
    }

    /// Whether the graph is past its limit, and so need not be finished.
    pub fn is_full(&self) -> bool {
        self.edges.len() > limits::UNIFORMITY_EDGES
    }

    pub fn label(&self, node: Node) -> Label {
        self.vertices[node.0 as usize].label
    }

    /// Forgets what searches have reached so far.
    pub fn start_round(&mut self) {
        self.round += 1;
    }

    /// Visits, nearest first, what `start` depends on and this round has not reached yet.
    pub fn search(&mut self, start: Node, mut visit: impl FnMut(Node, Label)) {
        self.queue.clear();
        self.reach(start, Node::UNIFORM);
        let mut index = 0;
        while let Some(&node) = self.queue.get(index) {
            index += 1;
            visit(node, self.label(node));
            let mut edge = self.vertices[node.0 as usize].first_edge;
            while let Some(&Edge { to, next }) = self.edges.get(edge as usize) {
                self.reach(to, node);
                edge = next;
            }
        }
    }

    #[inline]
    fn reach(&mut self, node: Node, parent: Node) {
        let vertex = &mut self.vertices[node.0 as usize];
        if vertex.round != self.round {
            (vertex.round, vertex.parent) = (self.round, parent);
            self.queue.push(node);
        }
    }

    /// The way back from `node` to the start of the search that reached it.
    pub fn path(&self, node: Node) -> impl Iterator<Item = Label> {
        let parent = |node: &Node| {
            Some(self.vertices[node.0 as usize].parent).filter(|&parent| parent != Node::UNIFORM)
        };
        std::iter::successors(Some(node), parent).map(|node| self.label(node))
    }
}
