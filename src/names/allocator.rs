//! Keeps the type and class names of one module apart.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{ModuleId, Package, Text};

/// The names that are taken. Whoever asks first keeps a name, so callers ask in order of precedence.
pub struct NameAllocator {
    taken: FxHashSet<Text>,
    /// The last number that each name was given, so that thousands of equal names take linear time.
    numbers: FxHashMap<String, usize>,
}

impl NameAllocator {
    pub fn in_module(package: &Package, module: &ModuleId) -> Self {
        // A group like `meta.example.com` shares its module with the upstream types.
        let upstream = if module.is_meta() && !package.builtin { &Package::UPSTREAM_TYPES[..] } else { &[] };
        Self { taken: upstream.iter().map(|&name| name.into()).collect(), numbers: FxHashMap::default() }
    }

    /// Takes the name for a type, if it is free.
    pub fn try_type(&mut self, name: &str) -> Option<Text> {
        self.try_text(name.into())
    }

    /// The same, without a copy of the name.
    pub fn try_text(&mut self, name: Text) -> Option<Text> {
        (!is_keyword(&name) && self.taken.insert(name.clone())).then_some(name)
    }

    /// Takes the name for a resource, if it is free and so are the names that the resource's arguments may get.
    pub fn try_resource(&mut self, name: &str) -> Option<Text> {
        let init = format!("{name}Init");
        // A class `FooArgs` leaves no room for a type `Foo`, whose arguments have that name.
        let hidden_type = name.strip_suffix("Args").or_else(|| name.strip_suffix("ArgsDict"));
        if self.is_taken(name)
            || self.is_taken(&init)
            || hidden_type.is_some_and(|hidden_type| self.taken.contains(hidden_type))
        {
            return None;
        }
        self.taken.insert(init.into());
        self.taken.extend(hidden_type.map(Text::from));
        self.try_type(name)
    }

    /// Takes the first of `name`, `name_2`, `name_3` and so on that `try_name` grants.
    pub fn numbered(&mut self, name: &str, try_name: fn(&mut Self, &str) -> Option<Text>) -> Text {
        if let Some(granted) = try_name(self, name) {
            return granted;
        }
        let mut number = self.numbers.get(name).copied().unwrap_or(1);
        loop {
            number += 1;
            if let Some(granted) = try_name(self, &format!("{name}_{number}")) {
                self.numbers.insert(name.into(), number);
                return granted;
            }
        }
    }

    /// Takes `base` and `suffix` as one word, or else with `_` between them, which no other name has: `Access_List`.
    pub fn suffixed(&mut self, base: &str, suffix: &str, try_name: fn(&mut Self, &str) -> Option<Text>) -> Text {
        try_name(self, &[base, suffix].concat()).unwrap_or_else(|| self.numbered(&format!("{base}_{suffix}"), try_name))
    }

    fn is_taken(&self, name: &str) -> bool {
        is_keyword(name) || self.taken.contains(name)
    }
}

/// Whether the name is a keyword in some language, though it starts with a capital.
fn is_keyword(name: &str) -> bool {
    matches!(name, "None" | "True" | "False")
}
