//! Ordering a graph of declarations, and finding its cycles.

use smalt_lang::limits;

use crate::sem::Span;

/// The nodes of a cycle, each with the place that leads to it. The last is where it started.
pub(crate) type Cycle = Vec<(usize, Span)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    /// On the stack, at this height.
    Open(u32),
    Closed,
}

/// The nodes that `roots` reach, each after those that it has edges to, and some of the cycles:
/// at least one if there is any.
pub(crate) fn post_order<Edges: Iterator<Item = (usize, Span)>>(
    count: usize,
    roots: impl Iterator<Item = usize>,
    edges: impl Fn(usize) -> Edges,
) -> (Vec<usize>, Vec<Cycle>) {
    let mut states = vec![State::Unseen; count];
    let (mut order, mut cycles) = (Vec::with_capacity(count), Vec::new());
    let mut stack = Vec::new();
    for root in roots {
        if states[root] == State::Unseen {
            states[root] = State::Open(0);
            stack.push((root, Span::NONE, edges(root)));
        }
        while let Some((node, _, rest)) = stack.last_mut() {
            let Some((next, span)) = rest.next() else {
                states[*node] = State::Closed;
                order.push(*node);
                stack.pop();
                continue;
            };
            match states[next] {
                State::Unseen => {
                    states[next] = State::Open(stack.len() as u32);
                    stack.push((next, span, edges(next)));
                }
                State::Open(height) if cycles.len() < limits::MESSAGES => {
                    let steps = stack[height as usize + 1..].iter().map(|step| (step.0, step.1));
                    cycles.push(steps.take(super::MOST_NOTES).chain([(next, span)]).collect());
                    // One cycle for each node is enough.
                    states[next] = State::Closed;
                }
                State::Open(_) | State::Closed => {}
            }
        }
    }
    (order, cycles)
}
