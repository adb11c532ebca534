use rustc_hash::FxHashMap;

use crate::kit::{Arguments, Editor, Item, Root, import};
use crate::limits::check_parameter_count;
use crate::sem::{
    AddressSpace, Builtin, BuiltinTraits, ExprId, ExprKind, Function, FunctionId, Io, LocalId,
    Module, Stmt, Type, TypeId, View,
};
use crate::{Contract, Diagnostic, InlinePointerLets, Result, Transform};

/// Keeps the state of each ray query beside it, and skips a call that would be undefined on the
/// device: one out of order, or with a ray or flags that make no sense. Such a call gives zeros.
///
/// ```wgsl
/// var q: ray_query;
/// rayQueryProceed(&q);
/// // becomes
/// var q: ray_query;
/// var state: QueryState;
/// proceed(&q, &state);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckRayQueries;

impl Transform for CheckRayQueries {
    type Output = ();

    fn name(&self) -> &'static str {
        "check_ray_queries"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.may_call_native(BuiltinTraits::RAY_QUERY) {
            return Ok(());
        }
        InlinePointerLets.apply(module)?;
        let Some(&Item::Type(state)) = import(module, STATE, &[])?.first() else {
            return Err(Diagnostic::internal("the state of a ray query is a struct"));
        };
        let mut checker = Checker { state, helpers: FxHashMap::default() };
        let has_query = |module: &Module, function: &Function| {
            function.locals.values().any(|local| is_query(module, local.ty))
        };
        Editor::edit_each(module, has_query, |editor| checker.function(editor))
    }
}

fn is_query(module: &Module, ty: TypeId) -> bool {
    matches!(module.types.get(ty.store()), Type::RayQuery { .. })
}

struct Checker {
    state: TypeId,
    /// By the function that each stands in for, and the types of its arguments.
    helpers: FxHashMap<(Builtin, Vec<TypeId>), FunctionId>,
}

impl Checker {
    fn function(&mut self, editor: &mut Editor) -> Result {
        let states = self.declare_states(editor);
        check_parameter_count(editor.module, &editor.function)?;
        let calls = editor.find(|editor, id| match editor[id].kind {
            ExprKind::Call { args, .. } | ExprKind::Builtin { args, .. } => {
                let mut args = editor.function.exprs[args].iter();
                args.any(|&arg| is_query(editor.module, editor.ty(arg)))
            }
            _ => false,
        });
        for call in calls {
            let mut args = editor.operands(call);
            let callee = match editor[call].kind {
                ExprKind::Builtin { builtin, .. } => self.helper(editor, builtin, call)?,
                ExprKind::Call { function, .. } => function,
                _ => continue,
            };
            let queries = args.iter().filter(|&&arg| is_query(editor.module, editor.ty(arg)));
            let queries: Arguments = queries.copied().collect();
            for query in queries {
                let Some(Root::Local(query)) = Root::of(&editor.function.exprs, query) else {
                    return Err(Diagnostic::internal("a ray query is a local"));
                };
                let state = editor.expr(states[&query]);
                let is_passed = editor.ty(state).is_pointer();
                args.push(if is_passed { state } else { editor.address_of(state) });
            }
            editor.replace_with_call(call, callee, &args[..]);
        }
        Ok(())
    }

    /// Gives each query a variable, and each pointer to one a parameter after all the others.
    fn declare_states(&self, editor: &mut Editor) -> FxHashMap<LocalId, LocalId> {
        let is_query = |editor: &Editor, local: LocalId| {
            is_query(editor.module, editor.function.locals[local].ty)
        };
        let mut states = FxHashMap::default();
        for param in editor.function.params.clone() {
            if is_query(editor, param.local) {
                let pointer = TypeId::pointer(View::new(AddressSpace::Function, self.state));
                let name = editor.module.names.intern("state");
                states.insert(param.local, editor.function.add_param(name, pointer, Io::default()));
            }
        }
        for stmt in editor.find_stmts(|_, _| true) {
            if let Stmt::Var { local, .. } = editor[stmt]
                && is_query(editor, local)
            {
                editor.move_after(stmt);
                states.insert(local, editor.declare_zeroed_var("state", self.state));
            }
        }
        states
    }

    fn helper(
        &mut self,
        editor: &mut Editor,
        builtin: Builtin,
        call: ExprId,
    ) -> Result<FunctionId> {
        let types: Vec<_> = editor.operands(call).iter().map(|&arg| editor.ty(arg)).collect();
        let key = (builtin, types);
        if let Some(&helper) = self.helpers.get(&key) {
            return Ok(helper);
        }
        let (query, second) = (key.1[0], key.1.get(1).copied().unwrap_or(TypeId::VOID));
        let state = TypeId::pointer(View::new(AddressSpace::Function, self.state));
        let known = [("Query", query), ("Scene", second), ("State", state)];
        let known = known.map(|(name, ty)| (name, Item::Type(ty)));
        let source = [PHASES, helper_source(builtin)].concat();
        let Some(&Item::Function(helper)) = import(editor.module, &source, &known)?.last() else {
            return Err(Diagnostic::internal("a helper's text must end with a function"));
        };
        self.helpers.insert(key, helper);
        Ok(helper)
    }
}

const STATE: &str = "struct QueryState { phase: u32, tmin: f32, tmax: f32 }";
const PHASES: &str =
    "const UNUSABLE = 0u; const STARTED = 1u; const AT_CANDIDATE = 2u; const FINISHED = 3u;";

fn helper_source(builtin: Builtin) -> &'static str {
    match builtin {
        // The three masks are the flags of opacity, those of triangles, and those that skip.
        Builtin::RayQueryInitialize => {
            "fn initialize(query: Query, scene: Scene, ray: RayDesc, state: State) {
                let exponents = max(
                    bitcast<vec3u>(ray.origin) & vec3(0x7f800000),
                    bitcast<vec3u>(ray.dir) & vec3(0x7f800000));
                let choices = countOneBits(vec3(ray.flags) & vec3(0xc3, 0x130, 0x300));
                state.phase = UNUSABLE;
                if (ray.tmin >= 0) & (ray.tmin <= ray.tmax)
                    & all((exponents != vec3(0x7f800000)) & (choices <= vec3(1))) {
                    rayQueryInitialize(query, scene, ray);
                    state.phase = STARTED;
                    state.tmin = ray.tmin;
                    state.tmax = ray.tmax;
                }
            }"
        }
        Builtin::RayQueryProceed => {
            "fn proceed(query: Query, state: State) -> bool {
                if (state.phase == STARTED) | (state.phase == AT_CANDIDATE) {
                    let has_candidate = rayQueryProceed(query);
                    state.phase = select(FINISHED, AT_CANDIDATE, has_candidate);
                }
                return state.phase == AT_CANDIDATE;
            }"
        }
        Builtin::RayQueryTerminate => {
            "fn terminate(query: Query, state: State) {
                if state.phase == AT_CANDIDATE { rayQueryTerminate(query); }
            }"
        }
        Builtin::RayQueryConfirmIntersection => {
            "fn confirm(query: Query, state: State) {
                if state.phase != AT_CANDIDATE { return; }
                if rayQueryGetCandidateIntersection(query).kind == RAY_QUERY_INTERSECTION_TRIANGLE {
                    rayQueryConfirmIntersection(query);
                }
            }"
        }
        Builtin::RayQueryGenerateIntersection => {
            "fn generate(query: Query, t: f32, state: State) {
                if state.phase != AT_CANDIDATE { return; }
                let kind = rayQueryGetCandidateIntersection(query).kind;
                let hit = rayQueryGetCommittedIntersection(query);
                let nearest = select(hit.t, state.tmax, hit.kind == RAY_QUERY_INTERSECTION_NONE);
                if (kind == RAY_QUERY_INTERSECTION_AABB) & (t >= state.tmin) & (t <= nearest) {
                    rayQueryGenerateIntersection(query, t);
                }
            }"
        }
        Builtin::RayQueryGetCandidateIntersection => {
            "fn candidate(query: Query, state: State) -> RayIntersection {
                if state.phase != AT_CANDIDATE { return RayIntersection(); }
                return rayQueryGetCandidateIntersection(query);
            }"
        }
        Builtin::RayQueryGetCommittedIntersection => {
            "fn committed(query: Query, state: State) -> RayIntersection {
                if state.phase != FINISHED { return RayIntersection(); }
                return rayQueryGetCommittedIntersection(query);
            }"
        }
        Builtin::GetCandidateHitVertexPositions => {
            "fn candidate_corners(query: Query, state: State) -> array<vec3f, 3> {
                if state.phase == AT_CANDIDATE
                    && rayQueryGetCandidateIntersection(query).kind == RAY_QUERY_INTERSECTION_TRIANGLE {
                    return getCandidateHitVertexPositions(query);
                }
                return array<vec3f, 3>();
            }"
        }
        Builtin::GetCommittedHitVertexPositions => {
            "fn committed_corners(query: Query, state: State) -> array<vec3f, 3> {
                if state.phase == FINISHED
                    && rayQueryGetCommittedIntersection(query).kind == RAY_QUERY_INTERSECTION_TRIANGLE {
                    return getCommittedHitVertexPositions(query);
                }
                return array<vec3f, 3>();
            }"
        }
        _ => unreachable!("`{builtin}` takes no ray query"),
    }
}
