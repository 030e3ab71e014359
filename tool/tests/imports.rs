//! Imports run one way: no file imports from a later layer, and no files import each other.
//!
//! An import through a re-export counts as an import of the file that defines the item.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemUse, UseTree, Visibility};

const LAYERS: [&str; 9] = [
    "definition",
    "context",
    "value",
    "schema",
    "event",
    "registry",
    "call",
    "transform",
    "connect",
];

type Segments = Vec<String>;

/// The paths that one file mentions, made absolute.
#[derive(Default)]
struct Module {
    path: Segments,
    children: BTreeSet<String>,
    /// Each name that the file imports or re-exports, with the path that it stands for.
    names: Vec<(String, Segments)>,
    mentions: Vec<Segments>,
}

impl Module {
    fn absolute(&self, written: &[String]) -> Option<Segments> {
        let ups = written.iter().take_while(|segment| *segment == "super").count();
        let (base, rest) = match written.first()?.as_str() {
            "crate" => (&[][..], &written[1..]),
            "self" => (&self.path[..], &written[1..]),
            first if ups > 0 || self.children.contains(first) => {
                (&self.path[..self.path.len().checked_sub(ups)?], &written[ups..])
            }
            _ => return None,
        };
        Some([base, rest].concat())
    }

    fn add_use(&mut self, tree: &UseTree, mut written: Segments, is_reexport: bool) {
        let (ident, name) = match tree {
            UseTree::Path(path) => {
                written.push(path.ident.to_string());
                return self.add_use(&path.tree, written, is_reexport);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|it| self.add_use(it, written.clone(), is_reexport));
            }
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.ident, &rename.rename),
            UseTree::Glob(_) => return,
        };
        written.extend((ident != "self").then(|| ident.to_string()));
        let Some(path) = self.absolute(&written) else { return };
        let name =
            if name == "self" { written[written.len() - 1].clone() } else { name.to_string() };
        self.mentions.extend((!is_reexport).then(|| path.clone()));
        self.names.push((name, path));
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(&item.tree, Vec::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let written: Vec<_> = path.segments.iter().map(|it| it.ident.to_string()).collect();
        self.mentions.extend(self.absolute(&written).filter(|_| written.len() > 1));
        visit::visit_path(self, path);
    }

    // `pub(in path)` grants access, and imports nothing. Inline modules hold only tests.
    fn visit_visibility(&mut self, _: &Visibility) {}
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

fn read(folder: &Path, file: &Path, path: Segments, modules: &mut BTreeMap<Segments, Module>) {
    let syntax = syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap();
    let mut module = Module { path: path.clone(), ..Module::default() };
    for item in &syntax.items {
        if let syn::Item::Mod(child @ syn::ItemMod { content: None, .. }) = item {
            let (name, inner) = (child.ident.to_string(), folder.join(child.ident.to_string()));
            let file = Some(inner.join("mod.rs")).filter(|it| it.exists());
            let child = [&path[..], std::slice::from_ref(&name)].concat();
            read(&inner, &file.unwrap_or(inner.with_extension("rs")), child, modules);
            module.children.insert(name);
        }
    }
    module.visit_file(&syntax);
    modules.insert(path, module);
}

/// Finds the modules that define the item at `path`.
fn resolve(modules: &BTreeMap<Segments, Module>, path: &[String]) -> Vec<Segments> {
    let length = (0..=path.len()).rfind(|length| modules.contains_key(&path[..*length])).unwrap();
    let (module, rest) = (&modules[&path[..length]], &path[length..]);
    let aliases = module.names.iter().filter(|(name, _)| Some(name) == rest.first());
    let found: Vec<_> =
        aliases.flat_map(|(_, to)| resolve(modules, &[to, &rest[1..]].concat())).collect();
    if found.is_empty() { vec![module.path.clone()] } else { found }
}

/// Maps each module of the crate in `folder` to the modules that it imports.
fn imports(folder: &str) -> BTreeMap<Segments, BTreeSet<Segments>> {
    let (source, mut modules) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), BTreeMap::new());
    read(&source, &source.join("lib.rs"), Vec::new(), &mut modules);
    let imported = |module: &Module| {
        let all = module.mentions.iter().flat_map(|path| resolve(&modules, path));
        (module.path.clone(), all.filter(|other| *other != module.path).collect())
    };
    modules.values().map(imported).collect()
}

#[test]
fn no_files_import_each_other() {
    for folder in ["src", "../tool-macros/src", "../tool-macros/rules/src"] {
        let mut left = imports(folder);
        assert!(left.values().any(|imported| !imported.is_empty()), "no imports in {folder}");
        // Removing the modules that import nothing, or that nothing imports, leaves only cycles.
        while let Some(outside) = left.keys().find(|module| {
            left[*module].iter().all(|it| !left.contains_key(it))
                || left.values().all(|it| !it.contains(*module))
        }) {
            left.remove(&outside.clone());
        }
        let cycles: Vec<_> = left.keys().map(|module| module.join("::")).collect();
        assert!(cycles.is_empty(), "these modules of {folder} form cycles: {cycles:#?}");
    }
}

#[test]
fn no_file_imports_from_a_later_layer() {
    let layer = |module: &Segments| {
        LAYERS.iter().position(|it| module.first().is_some_and(|first| first == it))
    };
    for (module, imported) in imports("src").iter().filter(|(module, _)| layer(module).is_some()) {
        for other in imported {
            assert!(
                layer(other) <= layer(module),
                "{} imports {}",
                module.join("::"),
                other.join("::")
            );
        }
    }
}
