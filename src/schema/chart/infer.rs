//! Walks all that is known of a chart's values at once, and makes their types.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::kinds::Kinds;
use super::kubernetes;
use super::listing::{EMPTY_MAP, Listed};
use super::rules::{ObjectRule, OtherKeys, Rule, RuleId, Rules};
use super::tree::{ChartTree, GLOBAL};
use super::usage::{Usage, Use};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Chart, Json, Text, ValueForm, ValueType, ValuesKey, ValuesObject};
use crate::schema::limits;

/// Values that lie deeper than this may be anything.
const DEEPEST_VALUE: usize = 24;

/// Each object bears the name that it would like, and several may have the same.
pub fn objects(chart: &ChartTree, usage: &Usage, rules: Rules) -> Result<Vec<ValuesObject>, Diagnostic> {
    let mut inference = Inference {
        usage,
        rules,
        objects: IndexSet::default(),
        of_schemas: FxHashMap::default(),
        path: Vec::new(),
        values: 0,
    };
    let mut root = Evidence { uses: vec![&usage[Usage::ROOT]], ..Evidence::default() };
    let schema = inference.enter_chart(chart, &mut root);
    root.schema = schema.map(|schema| inference.rules.resolve(schema)).unwrap_or_default();
    inference.object(&root, root.is_open(), Chart::VALUES.into());
    if inference.is_exhausted() {
        let message = format!("the values and their schema have more than the limit of {} keys", limits::CHART_KEYS);
        return Err(Diagnostic::error(Code::Limit, message).help("look for schemas that combine each other many times"));
    }
    Ok(inference.objects.into_iter().collect())
}

struct Inference<'a> {
    usage: &'a Usage,
    rules: Rules,
    /// A value that is a list or a map has the same object for its items and for its entries.
    objects: IndexSet<ValuesObject, FxBuildHasher>,
    /// The objects that only a schema describes, which are made once. One that is being made is a map meanwhile, which
    /// ends a recursion. The key is the address of the rule, and whether the object is open.
    of_schemas: FxHashMap<(*const ObjectRule, bool), ValueForm>,
    /// What the keys that lead to the present value add to the name of its type.
    path: Vec<Text>,
    /// How many values have been given a type.
    values: usize,
}

impl<'a> Inference<'a> {
    fn is_exhausted(&self) -> bool {
        self.values > limits::CHART_KEYS || self.rules.is_exhausted()
    }

    fn value_type(&mut self, evidence: &Evidence<'a>, step: &str) -> ValueType {
        self.values += 1;
        let kinds = evidence.kinds();
        if kinds == Kinds::ALL || self.path.len() > DEEPEST_VALUE || self.is_exhausted() {
            return ValueType::ANY;
        }
        self.path.push(step.into());
        let mut forms = Vec::new();
        forms.extend(kinds.has(Kinds::STRING).then(|| string_form(evidence)));
        forms.extend(match kinds & Kinds::NUMBER {
            Kinds::NONE => None,
            Kinds::INTEGER => Some(ValueForm::Integer),
            _ => Some(ValueForm::Number),
        });
        forms.extend(kinds.has(Kinds::BOOLEAN).then_some(ValueForm::Boolean));
        if kinds.has(Kinds::LIST) {
            let likely = evidence.likely.as_ref().and_then(|likely| likely.items);
            let items = evidence.listed.iter().filter_map(|listed| listed.items.as_deref()).collect();
            forms.push(ValueForm::List(self.element_type(evidence, items, evidence.schema.items, likely)));
        }
        forms.extend(kinds.has(Kinds::OBJECT).then(|| self.object_form(evidence)));
        self.path.pop();
        ValueType(forms)
    }

    /// The type of each item of a list, or of each entry of a map.
    fn element_type(
        &mut self,
        parent: &Evidence<'a>,
        listed: Vec<&'a Listed>,
        schema: Option<RuleId>,
        likely: Option<RuleId>,
    ) -> ValueType {
        let mut element = Evidence {
            listed,
            uses: parent.all_uses().filter_map(|used| Some(&self.usage[used.each?])).collect(),
            schema: schema.map(|schema| self.rules.resolve(schema)).unwrap_or_default(),
            likely: likely.map(|likely| self.rules.resolve(likely)),
            is_inside_open: parent.is_passed_on(),
            ..Evidence::default()
        };
        let is_picked_from = element.uses.iter().any(|used| !used.keys.is_empty());
        let has_rule = element.schema.kinds.is_some() || !element.schema.object.properties.is_empty();
        // A few items show what the others may be, and not what they must be.
        if !has_rule && element.likely.is_none() && !is_picked_from {
            return ValueType::ANY;
        }
        self.drop_what_adds_nothing(&mut element);
        self.value_type(&element, "Item")
    }

    fn object_form(&mut self, evidence: &Evidence<'a>) -> ValueForm {
        let is_open = evidence.is_open();
        // The examples in an empty map are no keys of it, but those in an object that is commented out are.
        let is_commented_out = |listed: &Listed| listed.line.is_none() && !listed.keys.is_empty();
        let has_keys = evidence.listed.iter().any(|listed| listed.has_default_keys() || is_commented_out(listed))
            || !evidence.schema.object.properties.is_empty()
            || evidence.all_uses().any(|used| !used.keys.is_empty());
        if is_open && !has_keys && evidence.chart.is_none() || evidence.keys().is_empty() {
            let entries =
                |rule: &Rule| if let OtherKeys::Of(entries) = rule.object.others { Some(entries) } else { None };
            let (schema, likely) = (entries(&evidence.schema), evidence.likely.as_deref().and_then(entries));
            return ValueForm::Map(self.element_type(evidence, Vec::new(), schema, likely));
        }
        let own_name = || self.path.iter().fold(Chart::VALUES.to_owned(), |name, step| name + "." + step).into();
        if !evidence.is_only_in_schema() || evidence.likely.is_some() {
            return self.object(evidence, is_open, own_name());
        }
        let rule = &evidence.schema.object;
        let key = (Rc::as_ptr(rule), is_open);
        if let Some(known) = self.of_schemas.get(&key) {
            return known.clone();
        }
        let name = rule.kubernetes_name.clone().unwrap_or_else(own_name);
        self.of_schemas.insert(key, ValueForm::Map(ValueType::ANY));
        let form = self.object(evidence, is_open, name);
        self.of_schemas.insert(key, form.clone());
        form
    }

    fn object(&mut self, evidence: &Evidence<'a>, is_open: bool, name: Text) -> ValueForm {
        let mut keys = Vec::new();
        let is_passed_on = evidence.is_passed_on();
        for name in evidence.keys() {
            if self.is_exhausted() {
                break;
            }
            let mut child = self.child(evidence, &name, is_passed_on);
            let (description, default) = (child.description(), child.default_value());
            self.drop_what_adds_nothing(&mut child);
            keys.push(ValuesKey { ty: self.value_type(&child, &name), name, description, default });
        }
        ValueForm::Object(self.objects.insert_full(ValuesObject { name, keys, is_open }).0)
    }

    fn child(&mut self, parent: &Evidence<'a>, key: &Text, is_inside_open: bool) -> Evidence<'a> {
        let usage = self.usage;
        let named = |used: &&'a Use| Some(&usage[*used.keys.get(key)?]);
        let of_each = parent.all_uses().filter_map(|used| Some(&usage[used.each?]));
        let mut child = Evidence {
            key: key.clone(),
            listed: parent.listed.iter().filter_map(|listed| listed.keys.get(key)).collect(),
            uses: parent.uses.iter().filter_map(named).collect(),
            shared_uses: distinct(parent.shared_uses.iter().filter_map(named).chain(of_each)),
            is_inside_open,
            ..Evidence::default()
        };
        let mut schema = property(&parent.schema, key);
        if let Some(chart) = parent.chart {
            let own = self.add_subcharts(chart, &mut child);
            schema = schema.zip(own).map(|(outer, own)| self.rules.both(outer, own)).or(schema).or(own);
        }
        let schema = schema.or_else(|| child.listed.iter().find_map(|listed| listed.schema));
        child.schema = schema.map(|schema| self.rules.resolve(schema)).unwrap_or_default();
        child.likely = match parent.likely.as_ref().and_then(|likely| property(likely, key)) {
            Some(likely) => Some(self.rules.resolve(likely)),
            None => self.well_known(&child),
        };
        child
    }

    /// Adds what the subcharts say of a key of their parent, and returns the schema that one has for it.
    fn add_subcharts(&mut self, parent: &'a ChartTree<'a>, child: &mut Evidence<'a>) -> Option<RuleId> {
        if child.key == GLOBAL {
            child
                .listed
                .extend(parent.with_descendants()[1..].iter().filter_map(|chart| chart.listed.keys.get(&GLOBAL)));
            // Programs hand the same `global` to many charts, so it is closed only if this one says what is in it.
            let is_listed = child.listed.iter().any(|listed| listed.has_default_keys());
            child.is_inside_open |= parent.lacks_a_subchart() || !is_listed;
            child.listed.push(&EMPTY_MAP);
        }
        let Some(subchart) = parent.subcharts.get(&child.key)? else {
            child.is_inside_open = true;
            child.listed.push(&EMPTY_MAP);
            return None;
        };
        self.enter_chart(subchart, child)
    }

    /// Makes this the evidence of a chart's whole values, and returns the chart's schema.
    fn enter_chart(&mut self, chart: &'a ChartTree<'a>, values: &mut Evidence<'a>) -> Option<RuleId> {
        values.chart = Some(chart);
        values.listed.push(&chart.listed);
        for dependency in &chart.metadata.dependencies {
            let subchart = chart.subcharts.get(&dependency.key).and_then(Option::as_ref);
            let exports = subchart.and_then(|subchart| subchart.listed.keys.get("exports"));
            values.listed.extend(dependency.imported_exports.iter().filter_map(|name| exports?.keys.get(&**name)));
        }
        chart.schema
    }

    fn well_known(&mut self, evidence: &Evidence) -> Option<Rc<Rule>> {
        let says_enough = !matches!(evidence.schema.object.others, OtherKeys::Unsaid | OtherKeys::Allowed);
        if says_enough || evidence.chart.is_some() {
            return None;
        }
        let known = kubernetes::well_known(&evidence.key, &mut self.rules)?;
        let known = self.rules.resolve(known);
        let element = known.items.map_or_else(|| known.clone(), |items| self.rules.resolve(items));
        evidence.fits(&known, &element).then_some(known)
    }

    /// Where the chart adds nothing to a Kubernetes type, the value gets that type itself and no copy of it.
    fn drop_what_adds_nothing(&mut self, evidence: &mut Evidence<'a>) {
        let says_nothing = evidence.schema.object.properties.is_empty() && evidence.schema.items.is_none();
        let rule = match &evidence.likely {
            _ if evidence.schema.object.others == OtherKeys::Unknown => evidence.schema.clone(),
            Some(likely) if says_nothing => likely.clone(),
            _ => return,
        };
        // The defaults of keys are worth a type of their own, since only there can they be shown and compared.
        let has_defaults = evidence.listed.iter().any(|listed| listed.has_default_keys());
        let uses: Vec<&Use> = evidence.all_uses().collect();
        if rule.kinds == Some(Kinds::OBJECT) && !has_defaults && self.is_within(&evidence.listed, &uses, &rule) {
            let kinds = Some(evidence.kinds());
            *evidence = Evidence { schema: Rc::new(Rule { kinds, ..Rule::clone(&rule) }), ..Evidence::default() };
        }
    }

    /// Whether a rule has each key that templates read of a value, and each that its examples have.
    fn is_within(&mut self, listed: &[&Listed], uses: &[&Use], rule: &Rule) -> bool {
        let keys =
            listed.iter().flat_map(|listed| listed.keys.keys()).chain(uses.iter().flat_map(|used| used.keys.keys()));
        keys.into_iter().all(|key| property(rule, key).is_some())
    }
}

fn property(rule: &Rule, key: &str) -> Option<RuleId> {
    let others = || if let OtherKeys::Of(others) = rule.object.others { Some(others) } else { None };
    rule.object.properties.get(key).copied().or_else(others)
}

fn distinct<'a>(uses: impl Iterator<Item = &'a Use>) -> Vec<&'a Use> {
    let mut seen = FxHashSet::default();
    uses.filter(|used| seen.insert(std::ptr::from_ref(*used))).collect()
}

fn string_form(evidence: &Evidence) -> ValueForm {
    let Some(choices) = evidence.schema.choices.as_ref().filter(|choices| !choices.is_empty()) else {
        return ValueForm::String;
    };
    let default =
        evidence.default_value().and_then(|default| if let Json::String(text) = default { Some(text) } else { None });
    let mut seen = FxHashSet::default();
    ValueForm::Choice(choices.iter().cloned().chain(default).filter(|choice| seen.insert(choice.clone())).collect())
}
