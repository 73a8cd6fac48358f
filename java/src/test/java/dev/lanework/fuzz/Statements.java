package dev.lanework.fuzz;

import dev.lanework.fuzz.Scope.Role;
import java.util.ArrayList;
import java.util.List;

/** Writes one kernel's statements, until a budget is spent. Loops take at most five turns. */
final class Statements {
    private static final int MAX_NESTING = 4;
    private static final int MAX_LOOPS = 3;

    /** Their results are unused and each cell sees one commutative operation, so order cannot show. */
    private static final List<String> ATOMICS = Grammar.list("""
            atomicAdd(counters, $int & 7, $int); ; atomicAdd(counters, 0, 1); ; atomicAdd(sums[$int & 7], $int);
            atomicInc(sums[id() & 7]); ; atomicMax(highest, $int); ; atomicXor(flips, $int);
            total.addAndGet($long);""");
    private static final List<String> THROWS = Grammar.list("""
            throw new IllegalStateException("stop");
            throw new IllegalArgumentException("bad " + $int + ", " + $long);""");
    /** I is a counter, L a label. */
    private static final List<String> LOOPS = List.of(
            "L: for (int I = 0, Iend = $int & 3; I <= Iend; I++) {\n$block}",
            "L: for (int I = 0; I < ($uniform & 3) + 1; I++) {\n$block}",
            "L: for (int I = 0; I < 3; I++) {\n$block}",
            "L: for (int I = $int & 5; I > 0; I -= 2) {\n$block}",
            "int I = 0;\nL: while (I++ < 5 && $boolean) {\n$block}",
            "int I = 0;\nL: do {\n$block} while (++I < 4 && $boolean);",
            "L: for (int Ielement : rows[$int & 7]) {\nint I = Ielement & 3;\n$block}");
    private static final List<String> SWITCHES = List.of(
            "L: switch ($int & 3) {\ncase 0: {\n$block}\ncase 1: {\n$block}\nbreak;\ndefault: {\n$block}\n}",
            "L: switch ($int % 50) {\ncase -1, 20 -> {\n$block}\ncase 0, 1, 3, 1000 -> {\n$block}\n}",
            "L: switch ($uniform & 3) {\ndefault: {\n$block}\ncase 2: {\n$block}\n}",
            "L: switch ($boolean ? Unit.ONE : Unit.TWO) {\ncase ONE -> {\n$block}\ncase TWO -> {\n$block}\n}");
    private static final List<String> TRIES = List.of(
            "try {\n$guarded} catch (RuntimeException E) {\n$block}",
            "try {\n$guarded} catch (ArithmeticException | NullPointerException E) {\n$block}"
                    + " catch (RuntimeException E) {\n$block}",
            "try {\n$guarded} catch (RuntimeException E) {\n$block} finally {\n$block}",
            "try {\n$block} finally {\n$block}");

    private final Dice dice;
    private final Expressions expressions;
    private int budget;

    Statements(Dice dice, Expressions expressions) {
        this.dice = dice;
        this.expressions = expressions;
    }

    /** A method's statements. They declare their variables in `scope`. */
    Node body(Scope scope, int size) {
        budget = size;
        List<Node> statements = new ArrayList<>();
        for (int declared = 0; declared < 2 + size / 6; declared++) {
            statements.add(declaration(scope));
        }
        return block(scope, size, statements);
    }

    Type anyType(Scope scope) {
        Type type = dice.pick(dice.percent(70) ? Type.NUMBERS : List.of(Type.values()));
        return scope.recursive && !type.isPrimitive() ? Type.PAIR : type;
    }

    /** Ends by observing its variables, or most would be dead code. */
    private Node block(Scope scope, int count, List<Node> statements) {
        int inherited = scope.variables.size() - statements.size();
        for (int i = 0; i < count && budget > 0; i++) {
            budget--;
            statements.add(statement(scope));
        }
        for (Scope.Variable variable : scope.variables.subList(inherited, scope.variables.size())) {
            statements.add(Node.leaf(Node.STATEMENT, "observe(" + variable.name() + ");"));
        }
        return Node.block(statements);
    }

    private Node statement(Scope scope) {
        if (scope.converged && dice.percent(25)) {
            return dice.percent(60) || scope.nesting >= 2 ? exchange(scope) : convergedControl(scope);
        }
        if (scope.nesting < MAX_NESTING && dice.percent(38)) {
            return control(scope);
        }
        return switch (dice.below(14)) {
            case 0, 1 -> declaration(scope);
            case 2 -> simple("observe($" + anyType(scope).sort() + ");", scope);
            case 3 -> simple(dice.percent(50) ? dice.pick(ATOMICS) : "$PairPlace = $Pair;", scope);
            case 4, 5 -> exit(scope);
            case 6, 7, 8 -> reassignment(scope);
            default -> simple(update(), scope);
        };
    }

    private Node simple(String template, Scope scope) {
        return compound(template, scope, scope);
    }

    /** Expressions are written in `scope`, and each block in a copy of `inside`. */
    private Node compound(String template, Scope scope, Scope inside) {
        return Node.of(Node.STATEMENT, template, hole -> {
            if (!hole.equals(Node.BLOCK) && !hole.equals("guarded")) {
                return expressions.fill(hole, scope, 1 + dice.below(3));
            }
            Scope block = inside.inner();
            block.nesting = scope.nesting + 1;
            block.converged = inside != scope && inside.converged;
            block.mayThrow |= hole.equals("guarded");
            return block(block, 1 + dice.below(4), new ArrayList<>());
        });
    }

    private Node declaration(Scope scope) {
        Type type = anyType(scope);
        String name = expressions.newName("v");
        Node statement = simple(type.specialise("T " + name + " = $T;"), scope);
        scope.with(name, type, dice.percent(25) ? Role.FINAL : Role.MUTABLE);
        return statement;
    }

    private Node reassignment(Scope scope) {
        List<Scope.Variable> mutable =
                scope.variables.stream().filter(variable -> variable.role() == Role.MUTABLE).toList();
        if (mutable.isEmpty()) {
            return declaration(scope);
        }
        Scope.Variable variable = dice.pick(mutable);
        return simple(variable.name() + variable.type().specialise(" = $T;"), scope);
    }

    private String update() {
        if (dice.percent(6)) {
            return "$booleanPlace " + dice.pick(List.of("=", "^=", "|=")) + " $boolean;";
        }
        Type type = dice.pick(Type.NUMBERS);
        boolean isInteger = type != Type.FLOAT && type != Type.DOUBLE;
        return type.specialise("$TPlace " + dice.pick(Grammar.list(isInteger && dice.percent(35)
                ? "^= $T; ; |= $T; ; &= $T; ; <<= $int; ; >>>= $int; ; /= $T | 1;"
                : "= $T; ; = $T; ; += $T; ; -= $number; ; *= $T;")));
    }

    /** A return from the top of a method would leave most of it unrun, so those are rare. */
    private Node exit(Scope scope) {
        if (scope.mayThrow && dice.percent(25)) {
            return simple("if ($int == 3) " + dice.pick(THROWS), scope);
        }
        boolean isInner = scope.exits.size() > 1 && dice.percent(80);
        return isInner ? simple("if ($boolean) " + dice.pick(scope.exits.subList(1, scope.exits.size())), scope)
                : simple("if (($int & 7) == 5) " + scope.exits.get(0), scope);
    }

    private Node control(Scope scope) {
        String label = expressions.newName("label");
        Scope inside = scope.inner();
        int choice = dice.below(scope.loops < MAX_LOOPS ? 12 : 8);
        if (choice < 4) {
            String condition = dice.percent(25) ? "$uniform > $uniform" : "$boolean";
            String otherwise = dice.percent(50) ? " else {\n$block}" : "";
            return compound("if (" + condition + ") {\n$block}" + otherwise, scope, inside);
        }
        if (choice < 6) {
            // The engine declines recursion within a try.
            inside.helpers.removeIf(Scope.Helper::recurses);
            return compound(dice.pick(TRIES).replace(" E)", " " + expressions.newName("e") + ")"), scope, inside);
        }
        inside.exits.add("break " + label + ";");
        String template = choice == 6 ? "L: {\n$block}" : choice == 7 ? dice.pick(SWITCHES) : dice.pick(LOOPS);
        if (choice > 7) {
            inside.exits.add("continue " + label + ";");
            template = counted(template, inside);
        }
        return compound(template.replace("L:", label + ":"), scope, inside);
    }

    private String counted(String loop, Scope inside) {
        String counter = expressions.newName("i");
        inside.with(counter, Type.INT, Role.COUNTER).loops++;
        return loop.replaceAll("\\bI", counter);
    }

    /** Control flow that a whole group follows. It is no jump's target, so it may hold barriers. */
    private Node convergedControl(Scope scope) {
        Scope inside = scope.inner();
        inside.converged = true;
        return compound(dice.percent(40) ? "if ($uniform >= $uniform) {\n$block} else {\n$block}"
                : counted("for (int I = 0; I <= ($uniform & 3); I++) {\n$block}", inside), scope, inside);
    }

    /** Each work-item publishes a value and reads another's. The second barrier keeps the next write from the read. */
    private Node exchange(Scope scope) {
        Type type = dice.pick(List.of(Type.INT, Type.FLOAT, Type.LONG));
        boolean isGlobal = type == Type.LONG;
        String array = isGlobal ? "board[groupStart() + " : type + "Tile[";
        String barrier = isGlobal ? "globalBarrier();" : "localBarrier();";
        String source = dice.pick(List.of("Math.floorMod($int, groupSize())", "groupSize() - 1 - localIndex()",
                "(localIndex() + 1) % groupSize()", "0"));
        String name = expressions.newName("v");
        Node statement = simple(type.specialise(String.join("\n", array + "localIndex()] = $T;", barrier,
                "T " + name + " = " + array + source + "];", barrier)), scope);
        scope.with(name, type, Role.MUTABLE);
        return statement;
    }
}
