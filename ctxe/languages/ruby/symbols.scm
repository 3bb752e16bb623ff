(class name: (_) @name) @class
(module name: (_) @name) @module
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(alias name: (identifier) @name) @function
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker method: (identifier) @_new)
  (#any-of? @_maker "Struct" "Data" "Class")
  (#any-of? @_new "new" "define")) @class
(assignment left: [(constant) (scope_resolution)] @name) @constant
(operator_assignment left: (constant) @name) @constant
(call
  method: (identifier) @_attr
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_attr "attr_reader" "attr_writer" "attr_accessor")) @field
(call
  !receiver
  method: (identifier) @_association
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_association "belongs_to" "has_one" "has_many" "has_and_belongs_to_many")) @field
(call
  method: (identifier) @_scope
  arguments: (argument_list . (simple_symbol) @name . [(lambda) (call) (parenthesized_statements)])
  (#eq? @_scope "scope")) @method
(call
  !receiver
  method: (identifier) @_define
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_define "define_method" "alias_method")) @method
(call !receiver method: (identifier) @_delegate arguments: (argument_list (simple_symbol) @name) (#eq? @_delegate "delegate")) @method
(comment) @comment
