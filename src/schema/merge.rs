//! Combines schemas for the same value: those of several specs, and the members of `allOf`, `oneOf` and `anyOf`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{JsonType, Schema};
use crate::model::{Constraints, LiteralSet, Text};

impl Schema {
    /// Merges what several specs say of one definition. Later schemas win.
    pub fn merge(schemas: &[Arc<Schema>]) -> Arc<Schema> {
        match schemas {
            [] => Arc::default(),
            [only] => only.clone(),
            // Merging by halves keeps thousands of specs from taking quadratic time.
            _ => {
                let (earlier, later) = schemas.split_at(schemas.len() / 2);
                Self::merge_two(&Self::merge(earlier), &Self::merge(later))
            }
        }
    }

    /// Merges properties one by one. For all else `later` wins where it says anything.
    fn merge_two(earlier: &Arc<Schema>, later: &Arc<Schema>) -> Arc<Schema> {
        if earlier == later {
            return later.clone();
        }
        Arc::new(earlier.overlaid(later, Self::merge_two))
    }

    /// What holds of a value that fits every member. Where members disagree, the first one wins.
    pub(super) fn all_of(members: &[Schema]) -> Schema {
        match members {
            [] => Schema::default(),
            [only] => only.clone(),
            // Combining by halves keeps thousands of members from taking quadratic time.
            _ => {
                let (first, second) = members.split_at(members.len() / 2);
                Self::all_of(first).and(&Self::all_of(second))
            }
        }
    }

    fn and(&self, other: &Schema) -> Schema {
        let mut both = other.overlaid(self, |theirs, ours| Arc::new(ours.and(theirs)));
        let required = sorted(self.required.iter().chain(&other.required).flatten().cloned().collect());
        both.required = Some(required).filter(|names| !names.is_empty());
        if let Some(reference) = self.reference.as_ref().or(other.reference.as_ref()) {
            // The fields behind a reference are not known here, so beside other fields they pass as unknown ones.
            let stands_alone = !both.has_fields() && other.reference.as_ref().is_none_or(|other| other == reference);
            both.reference = stands_alone.then(|| reference.clone());
            if !stands_alone {
                (both.json_type, both.preserves_unknown_fields) = (Some(JsonType::Object), true);
            }
        }
        both
    }

    /// What holds of a value that fits some member: their types and fields, but none of their demands.
    pub(super) fn any_of<'a>(members: impl IntoIterator<Item = &'a Schema>) -> Schema {
        let mut by_type: BTreeMap<_, Vec<&Schema>> = BTreeMap::new();
        for member in members.into_iter().flat_map(Schema::flattened) {
            let json_type = member.json_type.or(member.has_fields().then_some(JsonType::Object));
            if json_type.is_some() || member.reference.is_some() {
                by_type.entry((json_type, member.reference.clone())).or_default().push(member);
            }
        }
        let mut alternatives: Vec<Schema> = by_type
            .into_iter()
            .map(|((json_type, reference), members)| Schema { json_type, reference, ..Self::any_of_one_type(&members) })
            .collect();
        match alternatives.len() {
            1 => alternatives.remove(0),
            _ => Schema { alternatives: alternatives.into(), ..Schema::default() },
        }
    }

    /// The enum of a `oneOf` whose members are all enums.
    pub(super) fn values_of_any(members: &[Schema]) -> Option<LiteralSet> {
        let lists = members.iter().map(|member| member.values.as_deref()).collect::<Option<Vec<_>>>()?;
        LiteralSet::new(lists.concat())
    }

    fn flattened(&self) -> &[Schema] {
        if self.alternatives.is_empty() { std::slice::from_ref(self) } else { &self.alternatives }
    }

    fn any_of_one_type(members: &[&Schema]) -> Schema {
        let mut properties: BTreeMap<&Text, Vec<&Schema>> = BTreeMap::new();
        for (name, schema) in members.iter().flat_map(|member| &member.properties) {
            properties.entry(name).or_default().push(schema);
        }
        let elements: Vec<&Schema> = members.iter().filter_map(|member| member.element.as_deref()).collect();
        Schema {
            description: members.iter().find_map(|member| member.description.clone()),
            properties: properties.into_iter().map(|(name, all)| (name.clone(), Arc::new(Self::any_of(all)))).collect(),
            element: (!elements.is_empty()).then(|| Arc::new(Self::any_of(elements))),
            preserves_unknown_fields: members.iter().any(|member| member.preserves_unknown_fields),
            ..Schema::default()
        }
    }

    /// This schema with `top` laid over it. `combine` joins the properties and elements that both have.
    fn overlaid(&self, top: &Schema, combine: impl Fn(&Arc<Schema>, &Arc<Schema>) -> Arc<Schema>) -> Schema {
        let mut properties: BTreeMap<_, _> = self.properties.iter().cloned().collect();
        for (name, schema) in &top.properties {
            let combined = properties.get(name).map_or_else(|| schema.clone(), |below| combine(below, schema));
            properties.insert(name.clone(), combined);
        }
        // A type, a reference and alternatives each say what the value is, so any one on top replaces all three.
        let is_typed = top.json_type.is_some() || top.reference.is_some() || !top.alternatives.is_empty();
        let typed = if is_typed { top } else { self };
        Schema {
            json_type: typed.json_type,
            reference: typed.reference.clone(),
            alternatives: typed.alternatives.clone(),
            description: top.description.clone().or_else(|| self.description.clone()),
            properties: properties.into_iter().collect(),
            required: top.required.clone().or_else(|| self.required.clone()),
            element: match (&self.element, &top.element) {
                (Some(below), Some(above)) => Some(combine(below, above)),
                (below, above) => above.clone().or_else(|| below.clone()),
            },
            values: top.values.clone().or_else(|| self.values.clone()),
            constraints: Constraints::overlaid(self.constraints.as_ref(), top.constraints.as_ref()),
            nullable: top.nullable || self.nullable,
            preserves_unknown_fields: top.preserves_unknown_fields || self.preserves_unknown_fields,
        }
    }
}

pub(super) fn sorted(mut names: Vec<Text>) -> Box<[Text]> {
    names.sort_unstable();
    names.dedup();
    names.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_by_halves_equals_merging_in_order() {
        let layer = |number: usize| {
            let mut spec = Schema::of([JsonType::Object, JsonType::String][number % 2]);
            spec.description = number.is_multiple_of(3).then(|| number.to_string().into());
            spec.set_property(&format!("field{}", number % 4), Schema::default().described(&number.to_string()));
            let mut root = Schema::default();
            root.set_property("spec", spec);
            Arc::new(root)
        };
        let layers: Vec<_> = (0..11).map(layer).collect();
        let merged = Schema::merge(&layers);
        assert_eq!(merged, layers.into_iter().reduce(|earlier, later| Schema::merge_two(&earlier, &later)).unwrap());

        let spec = merged.property("spec").unwrap();
        assert_eq!((spec.properties.len(), spec.description.as_deref()), (4, Some("9")));
    }
}
