//! Short names. The most used declaration chooses first, and takes the first name that means
//! nothing else wherever it needs to be seen.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smalt_lang::sort;
use smalt_resolver::sem::Builtin;

use super::scopes::{self, Declared, Member};
use super::{Fixed, Token};
use crate::names::Word;
use crate::wgsl::words::classify;

const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const FOLLOWERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

pub(super) fn shorten_names(tokens: &mut [Token<'_>], fixed: &Fixed<'_>) {
    let found = scopes::find(tokens);
    let mut renamed = name_members(found.members, fixed);

    let mut declarations = found.declarations;
    declarations.retain(|declared| !fixed.declarations.contains(&*tokens[declared.mentions[0]]));
    sort::by_key(&mut declarations, |declared| Reverse(declared.mentions.len()));
    let mut pool = Pool { fixed, names: Vec::new(), spelt: 0, cursors: FxHashMap::default() };
    let names: Vec<_> = declarations.iter().map(|declared| pool.take(declared)).collect();
    renamed.extend(declarations.into_iter().map(|declared| declared.mentions).zip(names));

    for (mentions, name) in renamed {
        mentions.into_iter().for_each(|position| tokens[position] = name.clone().into());
    }
}

/// The name with this number, counting from the shortest.
fn spell(number: usize) -> String {
    let mut name = String::from(char::from(LETTERS[number % LETTERS.len()]));
    let mut rest = number / LETTERS.len();
    while rest > 0 {
        name.push(char::from(FOLLOWERS[(rest - 1) % FOLLOWERS.len()]));
        rest = (rest - 1) / FOLLOWERS.len();
    }
    name
}

struct Pool<'a> {
    fixed: &'a Fixed<'a>,
    names: Vec<Holders<'a>>,
    /// How many names have been spelt, usable or not.
    spelt: usize,
    /// The next long name to try, for each function's locals and for module scope. Only the short
    /// names are all tried each time, which keeps the search linear.
    cursors: FxHashMap<Option<usize>, usize>,
}

/// Who has a name.
struct Holders<'a> {
    name: String,
    /// The mentions of the declaration at module scope.
    global: &'a [usize],
    /// The end of each local's scope, by its start. They do not overlap.
    locals: BTreeMap<usize, usize>,
}

impl<'a> Pool<'a> {
    fn take(&mut self, declared: &'a Declared) -> String {
        let owner = declared.scope.as_ref().map(|_| declared.function);
        let cursor = self.cursors.get(&owner).copied().unwrap_or(LETTERS.len());
        let mut index = 0;
        while !self.holders(index).admits(declared) {
            index = if index + 1 == LETTERS.len() { cursor } else { index + 1 };
        }
        self.cursors.insert(owner, cursor.max(index + 1));
        let holders = self.holders(index);
        match &declared.scope {
            Some(scope) => _ = holders.locals.insert(scope.start, scope.end),
            None => holders.global = &declared.mentions,
        }
        holders.name.clone()
    }

    fn holders(&mut self, index: usize) -> &mut Holders<'a> {
        while self.names.len() <= index {
            let name = spell(self.spelt);
            self.spelt += 1;
            let is_free =
                (self.fixed.classify)(&name) == Word::Free && Builtin::from_name(&name).is_none();
            if is_free && !self.fixed.declarations.contains(name.as_str()) {
                self.names.push(Holders { name, global: &[], locals: BTreeMap::new() });
            }
        }
        &mut self.names[index]
    }
}

impl Holders<'_> {
    fn admits(&self, declared: &Declared) -> bool {
        let has_local_within = |start: usize, end: usize| {
            self.locals.range(..end).next_back().is_some_and(|(_, &until)| until > start)
        };
        let Some(scope) = &declared.scope else {
            let is_hidden = |&mention: &usize| has_local_within(mention, mention + 1);
            return self.global.is_empty() && !declared.mentions.iter().any(is_hidden);
        };
        let first = self.global.partition_point(|&mention| mention < scope.start);
        let hides = self.global.get(first).is_some_and(|&mention| mention < scope.end);
        !hides && !has_local_within(scope.start, scope.end)
    }
}

/// Members of one name keep one name, since tokens do not tell which struct a `.` picks from. For
/// the same reason, one that could be a swizzle or a member of WGSL's own keeps the name it has.
fn name_members(members: FxHashMap<&str, Member>, fixed: &Fixed<'_>) -> Vec<(Vec<usize>, String)> {
    let is_fixed = |name: &str| {
        let is_swizzle = name.len() <= 4 && name.chars().all(|letter| "xyzw".contains(letter));
        is_swizzle || fixed.members.contains(name)
    };
    let mut members: Vec<_> = members.into_iter().filter(|(name, _)| !is_fixed(name)).collect();
    sort::by_key(&mut members, |(_, member)| (Reverse(member.mentions.len()), member.mentions[0]));

    let mut taken = FxHashSet::default();
    let mut cursor = LETTERS.len();
    let mut choose = |member: &Member| {
        let mut number = 0;
        loop {
            let name = spell(number);
            let is_taken = member.structs.iter().any(|&owner| taken.contains(&(owner, number)));
            if !is_taken && !is_fixed(&name) && classify(&name) == Word::Free {
                taken.extend(member.structs.iter().map(|&owner| (owner, number)));
                cursor = cursor.max(number + 1);
                return name;
            }
            number = if number + 1 == LETTERS.len() { cursor } else { number + 1 };
        }
    };
    let names: Vec<_> = members.iter().map(|(_, member)| choose(member)).collect();
    members.into_iter().map(|(_, member)| member.mentions).zip(names).collect()
}
