(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(package_object name: (_) @name) @module
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(simple_enum_case name: (_) @name) @constant
(full_enum_case name: (_) @name) @class
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(given_definition name: (_) @name body: (with_template_body)) @class
(given_definition name: (_) @name) @variable
(val_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @variable
(var_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @variable
(val_declaration name: (_) @name) @variable
(var_declaration name: (_) @name) @variable
(class_parameter name: (_) @name) @field
[(block) (indented_block) (lambda_expression) (case_block) (indented_cases)] @local
[(comment) (block_comment)] @comment
