//! Stable sorting that is quick to build.
//!
//! A slice's own sort is compiled anew for each type and key, which came to a twelfth of the
//! library's code. These share one copy of it.

use std::cmp::Ordering;

/// As [`slice::sort`].
pub fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

/// As [`slice::sort_by_key`].
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |left, right| key(left).cmp(&key(right)));
}

fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps_that_sort(items.len(), &|left, right| compare(&items[left], &items[right]));
    for (left, right) in swaps {
        items.swap(left, right);
    }
}

fn swaps_that_sort(
    count: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..count).all(|position| compare(position - 1, position).is_le()) {
        return swaps;
    }
    // Where the item that belongs at each position is.
    let mut sources: Vec<_> = (0..count).collect();
    sources.sort_unstable_by(|&left, &right| compare(left, right).then(left.cmp(&right)));
    swaps.reserve(count);
    for start in 0..count {
        // The item at `start` is passed along its cycle until it is where it belongs.
        let mut position = start;
        while sources[position] != start {
            let source = std::mem::replace(&mut sources[position], position);
            swaps.push((position, source));
            position = source;
        }
        sources[position] = position;
    }
    swaps
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_short_list_is_sorted_as_the_standard_library_sorts_it() {
        for digits in 0..5usize.pow(6) {
            let digit = |position: u32| (digits / 5usize.pow(position) % 5, position);
            let mut ours: Vec<_> = (0..6).map(digit).collect();
            let mut expected = ours.clone();
            super::by_key(&mut ours, |&(digit, _)| digit);
            expected.sort_by_key(|&(digit, _)| digit);
            assert_eq!(ours, expected);
        }
    }
}
