//! Implements `#[prompt]` and `#[resource]`. This module handles their options, and a [`Handler`]
//! models the function, as it does for a tool.
//!
//! Both register a read-only `ToolSpec` that has no outputs. The function's return value becomes
//! the messages of a prompt or the contents of a resource.

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;
use tool_rules::names::is_tool_id;
use tool_rules::uri;

use crate::errors::Errors;
use crate::function::{self, Expansion, Function, optional};
use crate::handler::{self, Handler};
use crate::names::Name;
use crate::options::{FromOption, OptionList, RawOption, declare_options};
use crate::tool::{ErrorsShown, Permission};
use crate::types::{Qualified, local};
use crate::values::{CratePath, Duration, NonLiteral, Text};

declare_options! {
    struct CommonOptions {
        name: LitStr = r#""name""#,
        label: Text = r#""A name for people""#,
        icon: Text = r#""https://example.org/icon.png""#,
        meta: NonLiteral = r#"serde_json::json!({"key": "value"})"#,
        permission: Permission = r#""publish""#,
        errors: ErrorsShown = r#""shown""#,
        timeout: Duration = r#""30s""#,
    }
}

declare_options! {
    struct ResourceOptions {
        uri: LitStr = r#""notes://{id}""#,
        media_type: Text = r#""text/markdown""#,
    }
}

impl FromOption for LitStr {
    fn from_option(option: &RawOption) -> syn::Result<Self> {
        option.string().cloned()
    }
}

struct Content<'a> {
    /// "prompt" or "resource".
    noun: &'static str,
    list: OptionList,
    crate_path: CratePath,
    options: CommonOptions,
    /// `None` for a prompt.
    resource: Option<ResourceOptions>,
    handler: Handler<'a>,
}

pub fn prompt(
    options: TokenStream,
    function: &mut Function,
    errors: &mut Errors,
) -> Option<TokenStream> {
    expand(false, options, function, errors)
}

pub fn resource(
    options: TokenStream,
    function: &mut Function,
    errors: &mut Errors,
) -> Option<TokenStream> {
    expand(true, options, function, errors)
}

fn expand(
    is_resource: bool,
    options: TokenStream,
    function: &mut Function,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let content = Content::parse(is_resource, options, function, errors);
    let expansion = content.validate(errors);
    let registration = (expansion != Expansion::Nothing).then(|| content.expand(expansion));
    handler::strip_attributes(function);
    registration
}

impl<'a> Content<'a> {
    fn parse(
        is_resource: bool,
        options: TokenStream,
        function: &'a Function,
        errors: &mut Errors,
    ) -> Self {
        let reject = |name: &str| match name {
            "description" => {
                Some("write the description as a doc comment: `/// What this is.`".into())
            }
            "id" => Some("write `name` for the name that clients use".into()),
            _ => None,
        };
        let own = if is_resource { ResourceOptions::DECLARED } else { &[] };
        let declared = [own, CommonOptions::DECLARED, CratePath::DECLARED].concat();
        let list = OptionList::parse(options, &declared, &reject, errors);
        Self {
            noun: if is_resource { "resource" } else { "prompt" },
            crate_path: CratePath::parse(&list, errors),
            options: CommonOptions::parse(&list, errors),
            resource: is_resource.then(|| ResourceOptions::parse(&list, errors)),
            handler: Handler::parse(function, errors),
            list,
        }
    }

    fn name(&self) -> Name {
        let given = self.options.name.as_ref().map(|name| Name::from(&name.value));
        given.unwrap_or_else(|| Name::from(&self.handler.function.sig.ident))
    }

    fn id(&self) -> String {
        format!("{}:{}", self.noun, self.name().text)
    }

    fn validate(&self, errors: &mut Errors) -> Expansion {
        let (noun, function) = (self.noun, self.handler.function);
        if !is_tool_id(&self.id()) {
            let (name, length) = (self.name(), 62 - noun.len());
            errors.at(&name, format!("`{}` is not a valid {noun} name; use up to {length} ASCII letters, digits, `_`, `-` and `.`, starting with a letter or `_`", name.text));
        }
        if self.handler.docs.lacks_description() && !self.list.mentions("description") {
            let advice = "start its doc comment with `/// What it is.`";
            errors.at(&function.sig.ident, format!("this {noun} has no description; {advice}"));
        }
        for attr in function.attrs.iter().filter(|attr| attr.path().is_ident("output")) {
            errors.at(attr, format!("a {noun} has no outputs; remove `#[output]`"));
        }
        match self.resource.as_ref().map(|resource| &resource.uri) {
            Some(Some(template)) => self.validate_uri(&template.value, errors),
            Some(None) if !self.list.mentions("uri") => {
                let message = r#"a resource needs a URI; add `uri = "notes://today"`"#;
                errors.at(&function.sig.ident, message);
            }
            _ => {}
        }
        handler::validate(&self.handler, noun, errors)
    }

    /// Checks that the template's variables are the function's inputs.
    fn validate_uri(&self, template: &LitStr, errors: &mut Errors) {
        let text = template.value();
        let variables: Vec<_> = match uri::parse(&text) {
            Ok(parts) => uri::variables(&parts).collect(),
            Err(message) => return errors.at(template, message),
        };
        let at_start = errors.count();
        for variable in &variables {
            if !self.handler.inputs().any(|(_, input)| input.wire_name() == *variable) {
                errors.at(template, format!("the variable `{variable}` is not an input; add a parameter `{variable}` with a doc comment"));
            }
        }
        // A misspelt variable also leaves its parameter out of the URI. Returning here avoids
        // reporting that mistake twice.
        if errors.count() > at_start {
            return;
        }
        for (parameter, input) in self.handler.inputs() {
            let (name, pattern) = (input.wire_name(), &parameter.syntax.pat);
            let options = &input.options.input;
            let is_hidden = options.locked.is_some() || options.ask.is_some();
            if input.options.is_flattened {
                errors.at(pattern, "a resource's input cannot be flattened; write a parameter for each variable of the URI");
            } else if is_hidden && variables.contains(&name) {
                errors.at(pattern, "the URI gives this input its value, so it cannot be `locked` or `ask`; remove that option");
            } else if !is_hidden && !variables.contains(&name) {
                errors.at(
                    pattern,
                    format!("the URI has no variable for this input; add `{{{name}}}` to `uri`"),
                );
            }
        }
    }

    fn expand(&self, expansion: Expansion) -> TokenStream {
        let (tool, options, id) = (&self.crate_path.expand(), &self.options, self.id());
        let role = self.resource.as_ref().map_or_else(
            || quote!(Prompt),
            |ResourceOptions { uri, media_type }| {
                let uri = uri.as_ref().map(|it| it.value.value()).unwrap_or_default();
                let media_type = optional(media_type.as_ref());
                quote!(Resource { uri: #uri, media_type: #media_type })
            },
        );
        let variants = [
            Some(role),
            options.label.as_ref().map(|it| quote!(Label(#it))),
            options.icon.as_ref().map(|it| quote!(Icon(#it))),
            options.meta.as_ref().map(|it| quote!(Meta(|| #it))),
            options.permission.as_ref().map(|it| &it.value.0).map(|it| quote!(Permission(#it))),
            options.errors.as_ref().filter(|it| it.value.0).map(|_| quote!(ShowErrors)),
            options.timeout.as_ref().map(|it| quote!(Timeout(#it))),
        ];
        let variants = variants.iter().flatten();
        let output = quote!(output: #tool::__private::NO_OUTPUTS, attaches: true,);
        let handler =
            handler::expand_with(&self.handler, tool, expansion, &output, self.finish(tool));
        let fields = quote! {
            id: #id,
            capability: ::core::option::Option::None,
            options: &[#(#tool::__private::ToolOpt::#variants),*],
            #handler
        };
        function::register(tool, "TOOLS", "ToolSpec", &fields)
    }

    /// Expands to the function that converts the return value. Returns `None` if validation
    /// rejected the return type.
    fn finish(&self, tool: &TokenStream) -> Option<TokenStream> {
        let function = self.handler.function;
        let ty = match function.return_type() {
            Some(ty) => handler::supported_type(function, ty)?,
            None => quote::quote_spanned!(function.sig.ident.span()=> ()),
        };
        let Some(resource) = &self.resource else {
            return Some(Qualified::new(ty, tool, quote!(__private::PromptReturn)).item("finish"));
        };
        let finish = Qualified::new(ty, tool, quote!(__private::ResourceReturn)).item("finish");
        let (value, media_type) = (local("__value"), optional(resource.media_type.as_ref()));
        Some(quote!((|#value| #finish(#value, #media_type))))
    }
}
