use crate::definition::field::{Field, Kind, Record};
use crate::definition::{Choice, Constraints, ToolDefinition};
use crate::value::Value;

impl ToolDefinition {
    /// The definition as JSON, in this crate's own terms.
    ///
    /// Each of `inputs` and `outputs` has `name`, `label`, `description`, `type` and `required`,
    /// and where they apply `nullable`, `sensitive`, `access`, `depends_on`, `default`, `examples` and `constraints`. A
    /// list has `items`. A map has `fields`, or `values` if its keys are free, or `tag` and
    /// `variants`. A mixed input has `forms`. A map that contains itself is spelt out once in each input or output, with an
    /// `anchor`; elsewhere it has `repeats`, which names that anchor.
    pub fn to_value(&self) -> Value {
        let fields = |root: &Field| {
            let open = root.fields().iter().filter(|field| !field.locked);
            open.map(|one| field(one, &one.name, &mut Vec::new())).collect::<Value>()
        };
        Value::map([
            ("id", self.id().into()),
            ("label", self.label().into()),
            ("description", self.description().into()),
            ("operation", self.operation().as_str().into()),
            ("destructive", self.is_destructive().into()),
            ("permission", self.permission().into()),
            ("inputs", fields(&self.0.inputs)),
            ("outputs", fields(&self.0.outputs)),
            ("promises_outputs", self.promises_outputs().into()),
        ])
    }
}

fn present<const N: usize>(entries: [(&str, Option<Value>); N]) -> Vec<(String, Value)> {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

fn field<'d>(field: &'d Field, path: &str, anchors: &mut Vec<(&'d Record, String)>) -> Value {
    let flag = |is_set: bool| is_set.then_some(Value::Bool(true));
    let named = |text: &String| (!field.name.is_empty()).then(|| text.into());
    let (constraints, examples) = (constraints(&field.constraints), field.public_examples());
    let mut entries = present([
        ("name", named(&field.name)),
        ("label", named(&field.label)),
        ("description", named(&field.description)),
        ("type", Some(field.data_type().into_owned().into())),
        ("required", Some(field.required.into())),
        ("nullable", flag(field.nullable)),
        ("sensitive", flag(field.sensitive)),
        ("access", field.access.map(|operation| operation.as_str().into())),
        ("depends_on", field.refiner.as_ref().map(|it| it.depends_on.iter().collect())),
        ("default", field.public_default().map(Value::from)),
        ("computed_default", flag(field.compute_default.is_some())),
        ("examples", (!examples.is_empty()).then(|| examples.iter().collect())),
        ("constraints", (!constraints.is_empty()).then_some(Value::Map(constraints))),
    ]);
    let mut add = |key: &str, value| entries.push((key.to_owned(), value));
    match &field.kind {
        Kind::List(item) => add("items", self::field(item, path, anchors)),
        Kind::Dictionary(item) => add("values", self::field(item, path, anchors)),
        Kind::Record(record) | Kind::Tagged(record) | Kind::Mixed(record) => {
            if let Some((_, anchor)) = anchors.iter().find(|(it, _)| std::ptr::eq(*it, &**record)) {
                add("repeats", anchor.into());
                return Value::Map(entries);
            }
            if record.contains_itself() {
                anchors.push((record, path.to_owned()));
                add("anchor", path.into());
            }
            let key = match field.kind {
                Kind::Tagged(_) => "variants",
                Kind::Mixed(_) => "forms",
                _ => "fields",
            };
            if key == "variants" {
                add("tag", record.tag().into());
            }
            let inner = record.open_fields();
            let inner = inner.map(|it| self::field(it, &format!("{path}.{}", it.name), anchors));
            add(key, inner.collect());
        }
        _ => {}
    }
    Value::Map(entries)
}

fn constraints(rules: &Constraints) -> Vec<(String, Value)> {
    let choice = |choice: &Choice| {
        let description = (!choice.description.is_empty()).then(|| (&choice.description).into());
        let (value, label) = (Some((&choice.value).into()), Some((&choice.label).into()));
        Value::Map(present([("value", value), ("label", label), ("description", description)]))
    };
    let patterns = || rules.patterns.iter().map(|pattern| pattern.as_str()).collect();
    present([
        ("min", rules.min.filter(|min| !min.is_machine_limit()).map(Value::from)),
        ("max", rules.max.filter(|max| !max.is_machine_limit()).map(Value::from)),
        ("min_length", rules.min_length.map(Value::from)),
        ("max_length", rules.max_length.map(Value::from)),
        ("min_items", rules.min_items.map(Value::from)),
        ("max_items", rules.max_items.map(Value::from)),
        ("unique", rules.unique.then_some(Value::Bool(true))),
        ("format", rules.format.map(|format| format.as_str().into())),
        ("patterns", (!rules.patterns.is_empty()).then(patterns)),
        ("choices", rules.choices.as_ref().map(|choices| choices.iter().map(choice).collect())),
    ])
}
