//! Implements `#[tool]`. This module handles the attribute's options, and a [`Handler`] models the function.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Error, Expr};
use tool_rules::names::{ID_RULE, is_tool_id};

use crate::block::Block;
use crate::errors::Errors;
use crate::function::{self, Expansion, Function, optional};
use crate::handler::{self, Handler};
use crate::names::Name;
use crate::options::{
    Declaration, FromOption, OptionList, RawOption, as_string, declare_options, ungroup,
};
use crate::values::{Boolean, CratePath, Duration, Flag, NonLiteral, Operation, Text};

declare_options! {
    struct ToolOptions {
        id: Text = r#""prefix:name""#,
        operation: Operation = r#""read""#,
        destructive: Flag,
        confirm: Boolean = "false",
        additive: Flag,
        idempotent: Flag,
        open_world: Boolean = "false",
        label: Text = r#""A name for people""#,
        icon: Text = r#""https://example.org/icon.png""#,
        meta: NonLiteral = r#"serde_json::json!({"key": "value"})"#,
        timeout: Duration = r#""30s""#,
        concurrent: Flag,
        attaches: Boolean = "false",
        capability: NonLiteral = "Capability::Reduction",
    }
}

declare_options! {
    /// The options that an `impl` block can also have, as defaults for its methods.
    struct SharedOptions {
        permission: Permission = r#""publish""#,
        errors: ErrorsShown = r#""shown""#,
        prefix: Text = r#""files""#,
    }
}

pub struct Permission(pub Text);

impl FromOption for Permission {
    fn from_option(option: &RawOption) -> syn::Result<Self> {
        if let list @ Expr::Array(_) = ungroup(option.value()?) {
            let message = "a tool has one permission; write `permission = \"name\"`, and check any other in the tool with `cx.caller().has(..)`";
            return Err(Error::new_spanned(list, message));
        }
        Text::from_option(option).map(Self)
    }
}

/// Whether the `errors` option is `"shown"`, as opposed to `"masked"`.
pub struct ErrorsShown(pub bool);

impl FromOption for ErrorsShown {
    fn from_option(option: &RawOption) -> syn::Result<Self> {
        option.one_of(&[("shown", true), ("masked", false)]).map(Self)
    }
}

/// The options of one `#[tool]` attribute that a method can inherit from its block.
struct Defaults {
    crate_path: CratePath,
    options: SharedOptions,
}

impl Defaults {
    fn parse(list: &OptionList, errors: &mut Errors) -> Self {
        let options = SharedOptions::parse(list, errors);
        if let Some(prefix) = options.prefix.as_ref().and_then(|it| as_string(&it.value.0))
            && !is_tool_id(&format!("{}:a", prefix.value()))
        {
            errors.at(
                prefix,
                "this is not a valid prefix; write a name such as `files`, without `:`",
            );
        }
        Self { crate_path: CratePath::parse(list, errors), options }
    }
}

struct Tool<'a> {
    own: Defaults,
    /// The options of the `impl` block, if the tool is a method.
    block: Option<&'a Defaults>,
    options: ToolOptions,
    handler: Handler<'a>,
    /// Whether the unsupported option `description = ".."` was written. The error for that option
    /// already asks for a doc comment, so the missing doc comment is not reported again.
    mentions_description: bool,
    /// Whether `destructive` was written, even in a form that was rejected.
    mentions_destructive: bool,
}

/// Expands `#[tool]` on a function or on an `impl` block.
pub fn attribute(options: TokenStream, item: TokenStream) -> TokenStream {
    let is_impl = |token| matches!(token, TokenTree::Ident(it) if it == "impl");
    let first_word = item.clone().into_iter().find(|token| matches!(token, TokenTree::Ident(_)));
    if !first_word.is_some_and(is_impl) {
        return function::attribute("tool", options, item, |options, function, errors| {
            expand(options, None, function, errors)
        });
    }
    let block = match syn::parse2::<Block>(item.clone()) {
        Ok(block) => block,
        Err(error) => return TokenStream::from_iter([item, error.to_compile_error()]),
    };
    let mut errors = Errors::default();
    let reject = |name: &str| {
        Declaration::find(ToolOptions::DECLARED, name)
            .map(|_| format!("`{name}` goes on a method, not on the `impl` block"))
    };
    let declared = [SharedOptions::DECLARED, CratePath::DECLARED].concat();
    let list = OptionList::parse(options, &declared, &reject, &mut errors);
    let defaults = Defaults::parse(&list, &mut errors);
    let block = block.expand(&mut errors, |options, function, errors| {
        expand(options, Some(&defaults), function, errors)
    });
    quote!(#block #errors)
}

fn expand(
    options: TokenStream,
    block: Option<&Defaults>,
    function: &mut Function,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let tool = Tool::parse(options, block, function, errors);
    let expansion = tool.validate(errors);
    let registration = (expansion != Expansion::Nothing).then(|| tool.expand(expansion));
    handler::strip_attributes(function);
    registration
}

impl<'a> Tool<'a> {
    fn parse(
        options: TokenStream,
        block: Option<&'a Defaults>,
        function: &'a Function,
        errors: &mut Errors,
    ) -> Self {
        let reject = |name: &str| match name {
            "description" => {
                Some("write the description as a doc comment: `/// What this does.`".into())
            }
            "name" => Some(
                "write `id` for the name that callers use, or `label` for the name that people see"
                    .into(),
            ),
            _ => None,
        };
        let declared =
            [ToolOptions::DECLARED, SharedOptions::DECLARED, CratePath::DECLARED].concat();
        let list = OptionList::parse(options, &declared, &reject, errors);
        Self {
            own: Defaults::parse(&list, errors),
            block,
            options: ToolOptions::parse(&list, errors),
            handler: Handler::parse(function, errors),
            mentions_description: list.mentions("description"),
            mentions_destructive: list.mentions("destructive"),
        }
    }

    /// Returns an option of the tool, or else the same option of its block.
    fn inherited<'s, T>(&'s self, get: impl Fn(&'s Defaults) -> Option<T>) -> Option<T> {
        get(&self.own).or_else(|| get(self.block?))
    }

    /// The tool's id, or `None` if it is a constant, whose value a macro cannot see.
    fn literal_id(&self) -> Option<Name> {
        match &self.options.id {
            Some(id) => as_string(&id.value.0).map(Name::from),
            None => Some(Name::from(&self.handler.function.sig.ident)),
        }
    }

    fn operation(&self) -> Operation {
        self.options.operation.as_ref().map_or(Operation::Write, |operation| operation.value)
    }

    fn validate(&self, errors: &mut Errors) -> Expansion {
        if let Some(id) = self.literal_id().filter(|id| !is_tool_id(&id.text)) {
            let text = &id.text;
            errors.at(&id, format!("`{text}` is not a valid tool id; write `id = \"name\"` or `id = \"prefix:name\"`, using {ID_RULE}"));
        }

        let ToolOptions { destructive, additive, confirm, .. } = &self.options;
        if self.operation().is_read_only() {
            for key in [destructive, additive].into_iter().flatten().map(|flag| &flag.key) {
                errors.at(key, format!("a read-only tool cannot be {key}; remove `{key}`, or make the operation `write` or `trigger`"));
            }
        } else if let (Some(_), Some(additive)) = (destructive, additive) {
            errors.at(&additive.key, "an additive tool never changes or removes anything, so it cannot be destructive; remove `additive` or `destructive`");
        }
        if let Some(confirm) = confirm.as_ref().filter(|_| !self.mentions_destructive) {
            errors.at(&confirm.key, "only a destructive tool asks for confirmation; add `destructive`, or remove `confirm`");
        }

        if self.handler.docs.lacks_description() && !self.mentions_description {
            let message =
                "this tool has no description; start its doc comment with `/// What it does.`";
            errors.at(&self.handler.function.sig.ident, message);
        }
        handler::validate(&self.handler, "tool", errors)
    }

    fn expand(&self, expansion: Expansion) -> TokenStream {
        let crate_path = self.inherited(|it| it.crate_path.is_given().then_some(&it.crate_path));
        let (tool, options) = (&crate_path.unwrap_or(&self.own.crate_path).expand(), &self.options);
        let permission = self.inherited(|it| Some(&it.options.permission.as_ref()?.value.0));
        let shows_errors = self.inherited(|it| Some(it.options.errors.as_ref()?.value.0));
        let id = self.literal_id();
        let id = id.map_or_else(|| options.id.to_token_stream(), ToTokens::into_token_stream);
        let (operation, capability) = (self.operation(), optional(options.capability.as_ref()));
        let variants = [
            Some(quote!(Operation(#tool::Operation::#operation))),
            options.destructive.as_ref().map(|_| quote!(Destructive)),
            options.confirm.as_ref().map(|it| quote!(Confirm(#it))),
            options.additive.as_ref().map(|_| quote!(Additive)),
            options.idempotent.as_ref().map(|_| quote!(Idempotent)),
            options.open_world.as_ref().map(|it| quote!(OpenWorld(#it))),
            options.label.as_ref().map(|it| quote!(Label(#it))),
            options.icon.as_ref().map(|it| quote!(Icon(#it))),
            options.meta.as_ref().map(|it| quote!(Meta(|| #it))),
            permission.map(|it| quote!(Permission(#it))),
            (shows_errors == Some(true)).then(|| quote!(ShowErrors)),
            self.inherited(|it| it.options.prefix.as_ref()).map(|it| quote!(Prefix(#it))),
            options.timeout.as_ref().map(|it| quote!(Timeout(#it))),
            options.concurrent.as_ref().map(|_| quote!(Concurrent)),
            self.expand_attaches(tool).map(|it| quote!(Attaches(#it))),
        ];
        let variants = variants.iter().flatten();
        let handler = handler::expand(&self.handler, tool, expansion);
        let fields = quote! {
            id: #id,
            capability: #capability,
            options: &[#(#tool::__private::ToolOpt::#variants),*],
            #handler
        };
        function::register_tool(tool, self.handler.function, &fields)
    }

    /// Expands the value of `attaches`, with a compile-time check that it is not `false` on a tool
    /// that returns `Media`.
    fn expand_attaches(&self, tool: &TokenStream) -> Option<TokenStream> {
        let (attaches, function) = (self.options.attaches.as_ref()?, self.handler.function);
        let Some(ty) = function.return_type().and_then(|ty| function.concrete_type(ty)) else {
            return Some(attaches.to_token_stream());
        };
        let message = "a tool that returns `Media` always attaches it; remove `attaches = false`";
        let fail = quote_spanned!(attaches.key.span()=> ::core::panic!(#message));
        let media = [quote!(#tool::Media), quote!(::std::vec::Vec<#tool::Media>)];
        // An inherent constant takes precedence over a trait's constant. The generated code uses
        // this to distinguish `Media` from other types, even behind a type alias.
        Some(quote!({
            struct __Returns<T: ?::core::marker::Sized>(T);
            trait __Other { const IS_MEDIA: ::core::primitive::bool = false; }
            impl<T: ?::core::marker::Sized> __Other for __Returns<T> {}
            #(
                impl __Returns<#media> { const IS_MEDIA: ::core::primitive::bool = true; }
                impl<E> __Returns<::core::result::Result<#media, E>> {
                    const IS_MEDIA: ::core::primitive::bool = true;
                }
            )*
            match (#attaches, <__Returns<#ty>>::IS_MEDIA) {
                (false, true) => #fail,
                (__attaches, _) => __attaches,
            }
        }))
    }
}
