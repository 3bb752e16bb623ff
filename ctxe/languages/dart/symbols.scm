; A function's body follows its signature in the tree, and is not inside it.
(class_definition name: (_) @name) @class
(mixin_declaration (identifier) @name (class_body) @body) @trait
(extension_declaration name: (_) @name) @class
(extension_type_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @constant
(type_alias (type_identifier) @name . [(type_parameters) "=" (formal_parameter_list)]) @type

((method_signature
  [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)
   (constructor_signature (identifier) @name . (formal_parameter_list))
   (factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @function
 . (function_body) @body @end)
(declaration
  [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)
   (constructor_signature (identifier) @name . (formal_parameter_list))
   (constant_constructor_signature (identifier) @name . (formal_parameter_list))
   (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @function
((function_signature name: (_) @name) @function . (function_body) @body @end)
((getter_signature name: (_) @name) @function . (function_body) @body @end)
((setter_signature name: (_) @name) @function . (function_body) @body @end)

(declaration (static_final_declaration_list (static_final_declaration . (identifier) @name))) @variable
(declaration (initialized_identifier_list (initialized_identifier . (identifier) @name))) @variable
(program (static_final_declaration_list (static_final_declaration . (identifier) @name) @variable))
(program (initialized_identifier_list (initialized_identifier . (identifier) @name) @variable))

[(comment) (documentation_comment)] @comment
(annotation) @attribute
