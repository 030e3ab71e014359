//! Inputs whose definitions depend on live state and on other inputs.

use std::sync::Arc;

use super::event::Scope;
use super::intake::Intake;
use super::plan::Plan;
use super::{Call, normalize};
use crate::context::diagnostics::catch_panics as guarded;
use crate::context::secrets::Secrets;
use crate::context::{CallError, Context, Error, ErrorKind, Result};
use crate::definition::field::{Field, Kind, Refiner};
use crate::definition::{InputDefinition, ToolData, ToolDefinition};
use crate::value::check::objections;
use crate::value::document::ROOT;
use crate::value::{BoxFuture, Document, Invalid, Reader, Value};

/// The most live choices that a catalog shows for one input.
const CATALOG_CHOICES: usize = 100;

type Refining<'a> = BoxFuture<'a, Result<InputDefinition>>;
type Run = Box<
    dyn for<'a> Fn(InputDefinition, Reader<'a>, &'a Context) -> Result<Refining<'a>, Invalid>
        + Send
        + Sync,
>;

/// Gives `input` the refiner that `#[input(refine = ..)]` names.
pub fn refine_with(
    input: &mut Field,
    depends_on: &[&str],
    run: impl for<'a> Fn(InputDefinition, Reader<'a>, &'a Context) -> Result<Refining<'a>, Invalid>
    + Send
    + Sync
    + 'static,
) {
    let depends_on = depends_on.iter().map(|name| (*name).to_owned()).collect();
    input.refiner = Some(Arc::new(Refiner { depends_on, run: Arc::new(Box::new(run) as Run) }));
}

#[doc(hidden)]
pub fn refining<'a>(
    future: impl Future<Output = Result<InputDefinition>> + Send + 'a,
) -> Refining<'a> {
    Box::pin(future)
}

impl InputDefinition {
    /// Gives an input of a [`DynamicTool`](crate::DynamicTool) a refiner. That gets this
    /// definition and a map of the inputs that it depends on, and gives a narrower definition.
    #[must_use]
    pub fn refine<F>(
        self,
        depends_on: &[&str],
        refiner: impl Fn(Self, Value, Context) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Self>> + Send + 'static,
    {
        self.change(|input| {
            refine_with(input, depends_on, move |input, inputs, cx| {
                let named = input.depends_on().unwrap_or_default().iter();
                let given = named.map(|name| (name, inputs.document.value(inputs.field(name).id)));
                let given = Value::map(given.filter(|(_, value)| !value.is_null()));
                Ok(refining(refiner(input, given, cx.clone())))
            });
        })
    }
}

fn dependencies(input: &Field) -> &[String] {
    input.refiner.as_ref().map_or(&[], |refiner| &refiner.depends_on)
}

fn is_depended_on(root: &Field, input: &Field) -> bool {
    root.fields().iter().any(|other| dependencies(other).contains(&input.name))
}

/// The inputs, each after those that it depends on.
pub(super) fn order(root: &Field) -> Result<Vec<&Arc<Field>>, String> {
    let (mut ordered, mut waiting): (Vec<_>, Vec<_>) =
        root.fields().iter().partition(|input| input.refiner.is_none());
    while let Some(stuck) = waiting.first() {
        let is_known = |name: &String| ordered.iter().any(|input| input.name == *name);
        let Some(next) = waiting.iter().position(|input| dependencies(input).iter().all(is_known))
        else {
            return Err(format!(
                "the refiner of `{}` depends on an input that does not exist, or on a circle",
                stuck.name
            ));
        };
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}

/// See [`Plan::unrefined`].
pub(super) fn unrefined(root: &Field) -> Option<Arc<Field>> {
    let for_now = |input: &Arc<Field>| match input.refiner {
        None => Arc::clone(input),
        Some(_) => {
            let anything = Field::new(Kind::Any).in_place_of(input);
            Arc::new(Field { required: false, nullable: true, locked: input.locked, ..anything })
        }
    };
    let has_refiners = root.fields().iter().any(|input| input.refiner.is_some());
    has_refiners.then(|| Arc::new(Field::record(root.fields().iter().map(for_now).collect())))
}

/// What `input` is, given its dependencies in `inputs`.
async fn narrow(input: &Arc<Field>, inputs: &Document, cx: &Context) -> Result<Arc<Field>> {
    let Some(refiner) = &input.refiner else { return Ok(Arc::clone(input)) };
    let run: &Run = refiner.run.downcast_ref().expect("only `refine_with` makes refiners");
    let refining =
        run(InputDefinition(Arc::clone(input)), Reader { document: inputs, id: ROOT }, cx);
    let unreadable =
        |invalid: Invalid| Error::invalid(inputs.path(invalid.0.0), "expected a valid value");
    let refined = refining.map_err(unreadable)?.await?;

    let mistaken =
        |why: &str| Error::from(format!("the refiner of `{}` is wrong: {why}", input.name));
    let narrowed = input.narrowed(&refined.0).map_err(|why| mistaken(&why))?;
    let mut faults = Vec::new();
    narrowed.walk(&mut |field, _| faults.extend(super::lint::faults(field)));
    let lacks_words = |field: &Field| field.description.trim().is_empty();
    if lacks_words(&narrowed)
        || narrowed.contains(|it| it.fields().iter().any(|it| lacks_words(it)))
    {
        return Err(mistaken("a description is missing"));
    }
    faults.first().map_or(Ok(()), |fault| Err(mistaken(fault)))?;
    Ok(Arc::new(narrowed))
}

impl Intake<'_> {
    /// Accepts the inputs that have refiners, the others being accepted already.
    pub async fn refine(&self, inputs: &mut Document) -> Result<()> {
        let (mut refused, mut violations) = (Vec::new(), Vec::new());
        for input in order(&self.scope.tool.0.inputs)?.into_iter().filter(|it| it.refiner.is_some())
        {
            if dependencies(input).iter().any(|name| refused.contains(&name)) {
                refused.push(&input.name);
                continue;
            }
            let narrowed = narrow(input, inputs, self.scope.cx).await?;
            let root = inputs.refined.as_ref().unwrap_or(&self.scope.tool.0.inputs);
            let now =
                |it: &Arc<Field>| Arc::clone(if it.name == input.name { &narrowed } else { it });
            inputs.refined = Some(Arc::new(Field::record(root.fields().iter().map(now).collect())));
            match self.accept_one(inputs, &narrowed).await {
                Err(error) if error.kind() == ErrorKind::InvalidInput => {
                    refused.push(&input.name);
                    violations.push(error);
                }
                other => other?,
            }
        }
        violations.into_iter().reduce(Error::and).map_or(Ok(()), Err)
    }

    /// The definitions that can be narrowed by those of `inputs` that are valid and permitted.
    async fn preview(&self, inputs: &mut Document) -> Result<Vec<Arc<Field>>> {
        let root = &self.scope.tool.0.inputs;
        self.transformer().repair_names(inputs, ROOT, root);
        let (mut accepted, mut narrowed) = (Vec::new(), Vec::new());
        for input in order(root)? {
            if !dependencies(input).iter().all(|name| accepted.contains(&name)) {
                continue;
            }
            if input.locked {
                inputs.remove_named(&input.name);
            }
            let input_now = narrow(input, inputs, self.scope.cx).await?;
            if is_depended_on(root, input) {
                match self.accept_one(inputs, &input_now).await {
                    Err(error) if error.kind() == ErrorKind::InvalidInput => {}
                    other => accepted.push(other.map(|()| &input.name)?),
                }
            }
            narrowed.push(input_now);
        }
        Ok(narrowed)
    }

    /// The definitions whose refiners depend on nothing that a caller sends. A refiner that fails
    /// is logged and left out, so that it does not take the catalog along.
    async fn for_catalog(&self) -> Result<Vec<Arc<Field>>> {
        let (root, mut locks) = (&self.scope.tool.0.inputs, Document::new());
        let (mut known, mut narrowed) = (Vec::new(), Vec::new());
        let count = |field: &Field| field.constraints.choices.as_ref().map_or(0, Vec::len);
        for input in order(root)? {
            let is_wanted =
                if input.locked { is_depended_on(root, input) } else { input.refiner.is_some() };
            if !is_wanted || !dependencies(input).iter().all(|name| known.contains(&name)) {
                continue;
            }
            match guarded(narrow(input, &locks, self.scope.cx)).await {
                Ok(live) if input.locked => {
                    let accepted = guarded(self.accept_one(&mut locks, &live)).await;
                    known.extend(
                        accepted.map_err(|it| self.scope.cx.report(it)).ok().map(|()| &input.name),
                    );
                }
                Ok(live) if live.contains(|field| count(field) > CATALOG_CHOICES) => {}
                Ok(live) => narrowed.push(live),
                Err(error) => drop(self.scope.cx.report(error)),
            }
        }
        Ok(narrowed)
    }
}

impl Call {
    /// The tool with the live choices and bounds that this caller has whatever they send.
    pub(super) async fn listed(
        mut self,
        tool: &ToolDefinition,
        plan: &Plan,
    ) -> Result<ToolDefinition> {
        self.cx.secrets = Some(Secrets::new());
        let scope = Scope { tool, cx: &self.cx };
        retell(plan, scope, &Intake { call: &self, scope, plan }.for_catalog().await?).await
    }

    /// The tool as its invoker is told it, with each input narrowed whose dependencies are valid
    /// and permitted among the inputs so far. The tool does not run. A form asks this as it is
    /// filled in.
    ///
    /// # Errors
    ///
    /// If the tool is unknown or denied, the arguments are no JSON object, or a refiner fails.
    pub async fn definition(mut self) -> Result<ToolDefinition, CallError> {
        let json = std::mem::take(&mut self.json);
        self.cx.secrets = Some(Secrets::new());
        let (tool, view) = (self.permitted()?, self.view());
        let scope = Scope { tool: &tool.views[view].definition, cx: &self.cx };
        let intake = Intake { call: &self, scope, plan: self.registry.plan(tool, view) };
        let narrowed = guarded(async { intake.preview(&mut intake.parse(json)?).await }).await;
        let narrowed = narrowed.map_err(|error| self.cx.report(error))?;
        Ok(retell(intake.plan, scope, &narrowed).await?)
    }
}

/// What the invoker is told, with `narrowed` in place of the inputs of those names.
async fn retell(plan: &Plan, scope: Scope<'_>, narrowed: &[Arc<Field>]) -> Result<ToolDefinition> {
    // No provider takes a schema that nothing fits.
    let is_empty = |field: &Field| {
        let rules = &field.constraints;
        let crossed = |min: Option<usize>, max| min.zip(max).is_some_and(|(min, max)| min > max);
        rules.choices.as_ref().is_some_and(Vec::is_empty)
            || rules.min.zip(rules.max).is_some_and(|(min, max)| min > max)
            || crossed(rules.min_length, rules.max_length)
            || crossed(rules.min_items, rules.max_items)
    };
    let current = |own: &Arc<Field>| {
        let live = narrowed.iter().find(|it| it.name == own.name && !it.contains(is_empty));
        let Some(live) = live.filter(|_| own.refiner.is_some()) else { return Arc::clone(own) };
        let fits = |sample: &serde_json::Value| objections(live, &sample.into()).is_empty();
        let (default, mut examples) = (live.default.clone().filter(fits), live.examples.clone());
        examples.retain(fits);
        let required = live.required || (default.is_none() && own.default.is_some() && !own.locked);
        Arc::new(Field { default, examples, required, ..Field::clone(live) })
    };
    let inputs =
        Arc::new(Field::record(scope.tool.0.inputs.fields().iter().map(current).collect()));
    let tool = ToolDefinition(Arc::new(ToolData { inputs, ..ToolData::clone(&scope.tool.0) }));
    Ok(normalize::tell(plan, &tool, scope.cx).await?.definition)
}
