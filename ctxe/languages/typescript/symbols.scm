(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_signature name: (_) @name) @function
(class_declaration name: (_) @name) @class
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(enum_body [name: (_) @name @constant (enum_assignment name: (_) @name) @constant])
(internal_module name: (_) @name) @module
(module name: (_) @name) @module

(method_definition name: (_) @name) @method
(method_signature name: (_) @name) @method
(abstract_method_signature name: (_) @name) @method
(public_field_definition
  name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
(public_field_definition name: (_) @name) @field
(interface_body (property_signature name: (_) @name) @field)
(type_alias_declaration value: (object_type (property_signature name: (_) @name) @field))
(type_alias_declaration value: (intersection_type (object_type (property_signature name: (_) @name) @field)))
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class

; module.exports = function name() {}
(assignment_expression
  left: (member_expression property: (_) @_exports (#eq? @_exports "exports"))
  right: [(function_expression name: (_) @name body: (_) @body) @function (class name: (_) @name body: (_) @body) @class])
; exports.x = function, Foo.prototype.x = function, res.send = function send
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression) (this)] @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
; res.set = res.header = function
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @owner property: (_) @name)
  right: (assignment_expression right: (function_expression body: (_) @body))) @function
(export_statement value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function)
(export_statement value: (class body: (_) @body) @class)

; A function wrapped in calls: const save = useCallback(() => …), exports.list = guard(async () => …)
(variable_declarator name: (identifier) @name value: (call_expression function: (_) @wrapper arguments: (_) @wrapped)) @function
(pair key: (property_identifier) @name value: (call_expression function: (_) @wrapper arguments: (_) @wrapped)) @method
(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @name)
  right: (call_expression arguments: (_) @wrapped)
  (#match? @owner "^(module[.])?exports$|[.]prototype$")) @function
(export_statement value: (call_expression function: (_) @wrapper arguments: (_) @wrapped) @function)

; A required module is an import, not a variable.
(variable_declarator
  value: [
    (call_expression function: (identifier) @_require)
    (member_expression object: (call_expression function: (identifier) @_require))]
  (#eq? @_require "require")) @local
; So is a component that is loaded on demand. lazy.py has the same names.
(variable_declarator
  value: (call_expression function: (_) @_lazy arguments: (_) @_loader)
  (#match? @_lazy "^(\\w+[.])?(lazy\\w*|\\w+Lazy\\w*|dynamic|loadable|defineAsyncComponent)$")
  (#match? @_loader "import[(]")) @local
(lexical_declaration (variable_declarator name: (identifier) @name) @variable)
(variable_declaration (variable_declarator name: (identifier) @name) @variable)
(export_statement
  (lexical_declaration
    (variable_declarator
      name: (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])) @variable))
[(arrow_function) (function_expression) (generator_function) (for_statement) (for_in_statement) (if_statement)
 (try_statement) (while_statement) (switch_statement) (class_static_block)] @local
(program (statement_block) @local)

(comment) @comment
(decorator) @attribute
