(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(method_elem name: (_) @name) @method
(type_spec type: (struct_type (field_declaration_list (field_declaration (field_identifier) @name) @field)))
(const_spec (identifier) @name) @constant
(var_spec (identifier) @name) @variable
(func_literal) @local
(comment) @comment
