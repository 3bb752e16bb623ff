"""How Elixir's dialect spells things for its rules.

In a module's table a function goes by "name/2", once for each arity that it has, and by its bare name for any arity.
What a `quote` holds for `use` is there too, after the name of the function that returns it and a space.
"""

FIELD, TYPE, CALLBACK, ALIAS = ".", "type ", "callback ", "alias "  # each goes before a name
USING = "__using__"
SCOPE = "<scope>"  # the entry with what a module or a quote imports and uses
OPEN = "<open>"  # the entry of a module that makes functions whose names its source does not show
JOB = "<job>"  # the entry with the function that runs a worker's jobs
# The built-in types that stand for a scope, and for what is in it.
SIGHT = "sight"  # the module being read, then an IMPORT or a USE for each that is in force
IMPORT = "import"  # a module, and a Literal: "only" or "except" and some labels, or nothing
USE = "use"  # a module, and a Literal with the names of the functions whose quotes are meant
