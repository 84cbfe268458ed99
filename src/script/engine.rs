//! Rhai as availab sets it up.

use rhai::{Dynamic, Engine, Module, OptimizationLevel};

use super::convert::NATIVE_TYPES;
use super::modules::Modules;
use super::{bindings, language, lint, task};
use crate::context::interrupt;
use crate::report::Event;

pub const DEEPEST_CALLS: usize = 500;
const DEEPEST_EXPRESSION: usize = 256;

pub fn build(modules: &Modules) -> Engine {
    let mut engine = Engine::new();
    // Both would bypass the operators that `language` replaces.
    engine.set_fast_operators(false).set_optimization_level(OptimizationLevel::None);
    engine.set_fail_on_invalid_map_property(true);
    // The defaults differ between debug and release builds.
    engine.set_max_call_levels(DEEPEST_CALLS).set_max_expr_depths(DEEPEST_EXPRESSION, DEEPEST_EXPRESSION);
    engine.set_module_resolver(modules.clone());

    engine.on_progress(|_| interrupt::requested().then_some(Dynamic::UNIT));
    engine.on_print(|text| task::emit(Event::Print(text.into())));
    engine.on_debug(|text, _, _| task::emit(Event::Print(text.into())));
    let modules = modules.clone();
    #[expect(deprecated, reason = "Rhai marks these as volatile, and its version is pinned")]
    engine
        .on_missing_function(move |name, arguments, is_method, context| {
            modules.call_stray_closure(name, arguments, is_method, context)
        })
        .on_parse_token(|token, position, _| {
            lint::observe(&token, position);
            super::own_calls::renamed(token, position)
        });

    for native in NATIVE_TYPES {
        engine.register_type_with_name_raw((native.rust_name)(), native.name);
    }
    language::replace_built_ins(&mut engine);
    let mut module = Module::new();
    language::register(&mut module);
    bindings::register(&mut module);
    engine.register_global_module(module.into());
    engine
}
