(call target: (identifier) @_def (arguments . (alias) @name) (#any-of? @_def "defmodule" "defimpl")) @module
(call target: (identifier) @_def (arguments . (alias) @name) (#eq? @_def "defprotocol")) @interface
(call
  target: (identifier) @_def
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @body
  (#any-of? @_def "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate")) @function
(comment) @comment
(unary_operator operator: "@" operand: (call target: (identifier) @_doc) (#eq? @_doc "doc")) @comment
(unary_operator operator: "@" operand: (call target: (identifier) @_spec) (#any-of? @_spec "spec" "impl")) @attribute
