//! `#[tool]`

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, FnArg, Lit, Pat, PatType, parse_quote};

use crate::docs::{self, Docs};
use crate::errors::Errors;
use crate::field::{Family, Typed};
use crate::function::{self, Function, optional};
use crate::names::{self, Name};
use crate::options::{self, Example, Opt};
use crate::refine;
use crate::types::{self, Qualified};

const OPTIONS: &[Example] = &[
    r#"id = "prefix:name""#,
    r#"label = "A name for people""#,
    r#"operation = "read""#,
    "destructive",
    r#"permission = "publish""#,
    r#"timeout = "30s""#,
    "additive",
    "idempotent",
    "open_world = false",
    r#"icon = "https://example.org/icon.png""#,
    r#"meta = serde_json::json!({"key": "value"})"#,
    "confirm = false",
    "concurrent",
    "attaches = false",
    "capability = Capability::Reduction",
    options::CRATE,
];

pub fn expand(options: TokenStream, function: &mut Function, errors: &mut Errors) -> TokenStream {
    let hint = |name: &str| match name {
        "description" => {
            Some("write the description as a doc comment: `/// What this does.`".into())
        }
        "name" => {
            Some("write `id` for what callers name it by, or `label` for what people see".into())
        }
        _ => None,
    };
    let has_description = options::names(&options, "description");
    let options = options::parse(options, OPTIONS, &hint, errors);
    let tool = &options::crate_path(&options, errors);
    let settings = settings(tool, &options, &function.sig.ident, errors);

    let docs = Docs::of(&function.attrs);
    if docs.lack_description() && !has_description {
        let message =
            "this tool has no description; start its doc comment with `/// What it does.`";
        errors.at(&function.sig.ident, message);
    }
    let is_free = function.is_free("tool", errors);
    let is_callable = function.is_callable("tool", errors);
    let mut parameters = Parameters::default();
    function.parameters().for_each(|parameter| parameters.add(tool, function, parameter, errors));
    names::check_distinct(&parameters.names, errors);
    let (output, finish) = output(tool, function, &docs, errors);
    strip_attributes(function, errors);
    // It would ask for `&State<T>` or `&[T]`, which a tool cannot take.
    function.attrs.insert(0, parse_quote!(#[allow(clippy::needless_pass_by_value)]));
    if !is_free {
        return TokenStream::new();
    }

    let Parameters { inputs, needs, arguments, is_broken, .. } = parameters;
    let specs = refine::specs(tool, inputs, is_broken, errors);
    let (inputs, cx) = locals();
    let run = match finish.filter(|_| is_callable && !is_broken) {
        Some(finish) => {
            let step = function.step(tool, &quote!(#(#arguments),*), &finish);
            quote!(|#inputs, #cx| ::core::result::Result::Ok(#step))
        }
        None => quote!(|_, _| ::core::unreachable!()),
    };
    let is_async = function.sig.asyncness.is_some();
    let fields = quote! {
        #settings
        doc: #docs,
        is_async: #is_async,
        inputs: &[#(#specs),*],
        needs: &[#(#needs),*],
        #output
        run: #run,
    };
    function::register(tool, "TOOLS", "ToolSpec", &fields)
}

pub fn locals() -> (Ident, Ident) {
    (Ident::new("__inputs", Span::mixed_site()), Ident::new("__cx", Span::mixed_site()))
}

/// The fields of `ToolSpec` that the attribute's own options set.
fn settings(tool: &TokenStream, options: &[Opt], name: &Ident, errors: &mut Errors) -> TokenStream {
    let find = |name: &str| options.iter().find(|option| option.name == name);
    let given = find("id").and_then(|id| id.text(errors));
    let known = given.map_or(Some(Name::from(name)), |id| options::string(id).map(Name::from));
    if let Some(id) = &known {
        let mut parts = id.text.splitn(2, ':');
        if !parts.all(names::is_wire_name) || !names::is_wire_name(&id.text.replace(':', "__")) {
            errors.at(
                id,
                format!(
                    "`{}` is no tool id; write `id = \"name\"` or `id = \"prefix:name\"`, using {}",
                    id.text,
                    names::RULE
                ),
            );
        }
    }
    let id = known.map_or_else(|| given.to_token_stream(), ToTokens::into_token_stream);

    let operation = find("operation").and_then(|operation| operation.operation(errors));
    let operation = operation.unwrap_or_else(|| format_ident!("Write"));
    let destructive = find("destructive").filter(|destructive| destructive.flag(errors));
    if let Some(destructive) =
        destructive.filter(|_| operation != "Write" && operation != "Trigger")
    {
        errors.at(&destructive.key, "a read-only tool cannot be destructive; remove this, or make the operation `write` or `trigger`");
    }
    let mut specs = vec![quote!(Operation(#tool::Operation::#operation))];
    specs.extend(destructive.map(|_| quote!(Destructive)));
    for option in options {
        let variant = format_ident!("{}", names::Case::Pascal.of_field(&option.name));
        specs.extend(match option.name.as_str() {
            "label" | "permission" | "icon" => option.text(errors).map(|it| quote!(#variant(#it))),
            "timeout" => duration(option, errors).map(|it| quote!(Timeout(#it))),
            "additive" | "idempotent" | "concurrent" => {
                option.flag(errors).then(|| quote!(#variant))
            }
            "open_world" | "confirm" | "attaches" => option
                .constant(|it| matches!(it, Lit::Bool(_)), errors)
                .map(|it| quote!(#variant(#it))),
            "meta" => option.constant(|_| false, errors).map(|it| quote!(Meta(|| #it))),
            _ => None,
        });
    }
    let capability = optional(find("capability").and_then(|it| it.constant(|_| false, errors)));
    quote! {
        id: #id,
        capability: #capability,
        options: &[#(#tool::__private::ToolOpt::#specs),*],
    }
}

/// `"500ms"`, `"30s"`, `"5m"`, `"1h"`, or a constant `Duration`.
fn duration(option: &Opt, errors: &mut Errors) -> Option<TokenStream> {
    let value = option.constant(|literal| matches!(literal, Lit::Str(_)), errors)?;
    let Some(text) = options::string(value).map(syn::LitStr::value) else {
        return Some(value.to_token_stream());
    };
    let units = [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000)];
    let millis = units.iter().find_map(|(unit, millis)| {
        text.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(*millis).filter(|it| *it > 0)
    });
    let millis = millis.or_else(|| option.malformed(errors))?;
    Some(quote!(::core::time::Duration::from_millis(#millis)))
}

#[derive(Default)]
struct Parameters {
    names: Vec<Name>,
    inputs: Vec<refine::Input>,
    needs: Vec<TokenStream>,
    arguments: Vec<TokenStream>,
    is_broken: bool,
}

impl Parameters {
    fn add(
        &mut self,
        tool: &TokenStream,
        function: &Function,
        parameter: &PatType,
        errors: &mut Errors,
    ) {
        let PatType { attrs, pat, ty, .. } = parameter;
        let (inputs, cx) = locals();
        // These reach a macro unevaluated, so each use of the parameter gets them too.
        let cfgs: Vec<_> = attrs.iter().filter(|attr| attr.path().is_ident("cfg")).collect();
        let docs = Docs::of(attrs);
        let outside = function.outside(ty);
        if docs.is_empty() && !attrs.iter().any(|attr| attr.path().is_ident("input")) {
            let Some(ty) = outside else { return };
            let injected = Qualified::new(ty, tool, quote!(__private::Inject<'_>));
            let (needs, inject) = (injected.item("needs"), injected.callee("inject"));
            self.needs.push(quote!(#(#cfgs)* #needs));
            self.arguments.push(quote!(#(#cfgs)* #inject(#cx)));
            return;
        }
        let is_usable = types::is_usable(ty, errors) && outside.is_some();
        let written =
            &Qualified::new(outside.unwrap_or_default(), tool, quote!(__private::Argument<'_>));
        let typed = Typed { tool, family: Family::Input, ty: written.ty.clone(), written };
        let options = typed.options(attrs, true, errors);
        if docs.lack_description() && !options.has_description {
            errors.at(
                pat,
                "this input has no description; add a doc comment above it: `/// What it is for.`",
            );
        }
        let name = options.rename.or_else(|| match &**pat {
            Pat::Ident(binding) => Some(Name::from(&binding.ident)),
            _ => {
                errors.at(
                    pat,
                    "an input needs a name; bind it to one, or add `#[input(rename = \"..\")]`",
                );
                None
            }
        });
        name.iter().for_each(|name| name.check(errors));
        let text = name.as_ref().map_or("", |name| &name.text);
        if is_usable {
            let read = written.callee("read");
            let read = quote!(#read(#inputs.field(#text))?);
            self.arguments.push(quote!(#(#cfgs)* #read));
            self.inputs.push(refine::Input {
                ident: if let Pat::Ident(binding) = &**pat {
                    Some(binding.ident.clone())
                } else {
                    None
                },
                name: text.to_owned(),
                cfgs: quote!(#(#cfgs)*),
                head: typed.head(text, &docs),
                options: options.specs,
                read,
                refine: options.refine.map(|(_, refiner)| refiner),
            });
        }
        self.is_broken |= !is_usable;
        // Whether conditional names clash is for `build` to see.
        self.names.extend(name.filter(|_| cfgs.is_empty()));
    }
}

/// The `FieldSpec` of the return value, and the function that writes that value if it is usable.
fn output(
    tool: &TokenStream,
    function: &Function,
    docs: &Docs,
    errors: &mut Errors,
) -> (TokenStream, Option<TokenStream>) {
    let ty = match function.return_type() {
        Some(ty) => function.outside(ty).filter(|_| types::is_usable(ty, errors)),
        None => Some(quote!(())),
    };
    let is_usable = ty.is_some();
    let written = &Qualified::new(ty.unwrap_or(quote!(())), tool, quote!(__private::Return));
    let typed = Typed { tool, family: Family::Output, ty: written.item("Value"), written };
    let mut specs = typed.options(&function.attrs, false, errors).specs;
    if !is_usable {
        specs.clear();
    } else if docs.lack_returns() && function.return_type().is_some() {
        let base = written.item("Base");
        specs.push(quote!(#tool::__private::Opt::Fits(<#base as #tool::__private::Fields>::FITS)));
    }
    let finish = if types::borrows(written.ty.clone()) { "lend" } else { "keep" };
    let (spec, attaches) = (typed.spec("result", &Docs::of(&[]), &specs), written.item("ATTACHES"));
    (quote!(output: #spec, attaches: #attaches,), is_usable.then(|| written.item(finish)))
}

/// Takes off what only this macro understands, and what Rust allows on no parameter.
fn strip_attributes(function: &mut Function, errors: &mut Errors) {
    let mut strip = |attrs: &mut Vec<Attribute>, own: &str, other: &str, message: &str| {
        attrs
            .iter()
            .filter(|attr| attr.path().is_ident(other))
            .for_each(|attr| errors.at(attr, message));
        attrs.retain(|attr| !attr.path().is_ident(own) && !attr.path().is_ident(other));
    };
    strip(&mut function.attrs, "output", "input", "`#[input]` goes on a parameter");
    for input in &mut function.sig.inputs {
        let attrs = match input {
            FnArg::Typed(parameter) => &mut parameter.attrs,
            FnArg::Receiver(receiver) => &mut receiver.attrs,
        };
        strip(attrs, "input", "output", "a parameter is an input; write `#[input(..)]`");
        attrs.retain(|attr| !docs::is_doc(attr));
    }
}
