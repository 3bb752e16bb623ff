(call target: (identifier) @_def (arguments . (alias) @name) (#any-of? @_def "defmodule" "defimpl")) @module
(call target: (identifier) @_def (arguments . (dot right: (alias) @name)) (#eq? @_def "defmodule")) @module
(call target: (identifier) @_def (arguments . (alias) @name) (#eq? @_def "defprotocol")) @interface
(call
  target: (identifier) @_def
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @body
  (#any-of? @_def "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp")) @function
(call
  target: (identifier) @_field
  (arguments . (atom) @name)
  (#any-of? @_field "field" "belongs_to" "has_one" "has_many" "many_to_many" "embeds_one" "embeds_many")) @field
(call
  target: (identifier) @_struct
  (arguments [
    (list [(atom) @name (keywords (pair key: (keyword) @name))])
    (keywords (pair key: (keyword) @name))])
  (#any-of? @_struct "defstruct" "defexception")) @field
(comment) @comment
(unary_operator operator: "@" operand: (call target: (identifier) @_doc) (#eq? @_doc "doc")) @comment
(unary_operator operator: "@" operand: (call target: (identifier) @_spec) (#any-of? @_spec "spec" "impl")) @attribute
