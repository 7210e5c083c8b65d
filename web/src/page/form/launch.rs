//! The sizes and arguments of one launch.

use super::field::{Field, Spelling};
use super::{aside, captioned, row};
use crate::page::state::App;
use crate::page::widgets::menu;
use crate::protocol::{Parameter, ParameterKind, Signature};
use leptos::prelude::*;

pub fn launch(app: App, index: usize, count: usize, signature: Signature) -> AnyView {
    let launch = Field::new(app, &["launch", &index.to_string()]);
    let heading = if count == 1 { "Launch".into() } else { format!("Launch {}", index + 1) };
    let size = |key, label, placeholder| {
        captioned(key, launch.child(key).input(label, Spelling::List, placeholder))
    };
    let sizes = [
        size("global", "Global size", ""),
        size("local", "Local size", "auto"),
        size("offset", "Global offset", "0"),
    ];

    let args = launch.child("args");
    let reader = args.clone();
    let by_name =
        Memo::new(move |_| reader.get(Spelling::Value).is_none_or(|args| args.starts_with('{')));
    let kernel = kernel_menu(app, launch.child("kernel"), &signature, count == 1);
    let arguments = move || {
        let field = |position: usize, name: &str| {
            args.child(&if by_name.get() { name.into() } else { position.to_string() })
        };
        let argument = |(position, parameter): (usize, &Parameter)| {
            argument(app, field(position, &parameter.name), parameter)
        };
        signature.parameters.iter().enumerate().map(argument).collect_view()
    };
    view! {
        <fieldset>
            <legend>{heading}</legend>
            {kernel}
            {row("sizes".into(), sizes.into_any())}
            {arguments}
        </fieldset>
    }
    .into_any()
}

/// It is there if there is a choice, or the job names a kernel that is gone.
fn kernel_menu(app: App, field: Field, signature: &Signature, is_alone: bool) -> AnyView {
    let (kernels, reader) = (signature.kernels.clone(), field.clone());
    let names = StoredValue::new(kernels.clone());
    let chosen = Memo::new(move |_| match reader.get(Spelling::Text) {
        Some(name) => names.read_value().iter().position(|kernel| *kernel == name),
        None => (names.read_value().len() == 1).then_some(0),
    });
    let choose = Callback::new(move |at: usize| match (&names.get_value()[at], is_alone) {
        (kernel, true) => app.guess_launch(Some(kernel)),
        (kernel, false) => field.choose(Spelling::Text, kernel),
    });
    let is_needed = Memo::new(move |_| names.read_value().len() > 1 || chosen.get().is_none());
    let control =
        move || row("kernel".into(), menu("Kernel".into(), kernels.clone(), chosen.into(), choose));
    (move || is_needed.get().then(&control)).into_any()
}

fn argument(app: App, field: Field, parameter: &Parameter) -> AnyView {
    let name = parameter.name.clone();
    let control = match parameter.kind {
        ParameterKind::Value => field.input(&name, Spelling::Value, ""),
        ParameterKind::Buffer => buffer_menu(app, field, name.clone()),
        ParameterKind::Local => local_length(field, name.clone()),
    };
    row(name, (control, aside(parameter.type_name.clone())).into_any())
}

fn buffer_menu(app: App, field: Field, label: String) -> AnyView {
    let names =
        Memo::new(move |_| [Field::new(app, &["buffers"]).keys(), vec!["NULL".into()]].concat());
    let reader = field.clone();
    let chosen = Signal::derive(move || {
        reader
            .get(Spelling::Text)
            .and_then(|given| names.read().iter().position(|name| *name == given))
    });
    let choose =
        Callback::new(move |at: usize| field.choose(Spelling::Text, &names.get_untracked()[at]));
    (move || menu(label.clone(), names.get(), chosen, choose)).into_any()
}

fn local_length(field: Field, label: String) -> AnyView {
    let in_bytes = untrack(|| field.keys()).contains(&"local_bytes".into());
    let (key, unit) = if in_bytes { ("local_bytes", "bytes") } else { ("local", "elements") };
    // The whole argument is set, since it may be a buffer's name, given by mistake.
    view! { <label>{field.input(&label, Spelling::Entry(key), "")}{unit}</label> }.into_any()
}
