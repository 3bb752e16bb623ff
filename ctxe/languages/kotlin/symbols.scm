(class_declaration "interface" (type_identifier) @name) @interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @enum
(class_declaration (type_identifier) @name (class_body)? @body) @class
(object_declaration (type_identifier) @name) @class
(type_alias (type_identifier) @name) @type
(function_declaration (simple_identifier) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name) @method
(property_declaration (variable_declaration (simple_identifier) @name)) @variable
(class_parameter (binding_pattern_kind) (simple_identifier) @name) @field
(enum_entry (simple_identifier) @name) @constant
[(lambda_literal) (anonymous_initializer) (getter) (setter)] @local
[(line_comment) (multiline_comment)] @comment
