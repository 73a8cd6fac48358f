package dev.lanework.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What the code at one point of a kernel may name and do. */
final class Scope {
    /** A counter lies in 0 to 5, and only its loop changes it. */
    enum Role { MUTABLE, FINAL, COUNTER }

    record Variable(String name, Type type, Role role) {}

    /** `call` is a template. */
    record Helper(String name, Type result, String call, boolean mayThrow, boolean recurses) {}

    final List<Variable> variables = new ArrayList<>();
    final List<Helper> helpers = new ArrayList<>();
    /** Templates of the statements that leave this point: labelled jumps and a return. */
    final List<String> exits = new ArrayList<>();
    /** Whether every work-item of a group that is still running gets here, equally often. */
    boolean converged;
    boolean mayThrow;
    /** The engine does not carry new mutable objects through recursive calls. */
    boolean recursive;
    int loops;
    int nesting;

    Scope inner() {
        Scope inner = new Scope();
        inner.variables.addAll(variables);
        inner.helpers.addAll(helpers);
        inner.exits.addAll(exits);
        inner.mayThrow = mayThrow;
        inner.recursive = recursive;
        inner.loops = loops;
        inner.nesting = nesting + 1;
        return inner;
    }

    Scope with(String name, Type type, Role role) {
        variables.add(new Variable(name, type, role));
        return this;
    }

    List<String> names(Predicate<Variable> wanted) {
        return variables.stream().filter(wanted).map(Variable::name).toList();
    }
}
