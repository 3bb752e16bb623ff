(function_definition
  declarator: [(function_declarator) (pointer_declarator) (parenthesized_declarator) (attributed_declarator)] @name) @function
(type_definition type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)] declarator: (_) @name) @struct
(type_definition type: (enum_specifier !name body: (_) @body) declarator: (_) @name) @enum
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum
(type_definition type: (_ !body) declarator: (_) @name) @type
(type_definition type: (_ name: (_) body: (_)) declarator: (_) @name @type)
(enumerator name: (_) @name) @constant
(preproc_function_def name: (_) @name) @macro
(preproc_def name: (_) @name value: (_)) @constant
(field_declaration
  declarator: [
    (field_identifier)
    (array_declarator)
    (pointer_declarator declarator: [(field_identifier) (array_declarator) (pointer_declarator)])
    (function_declarator declarator: (parenthesized_declarator))
    (pointer_declarator declarator: (function_declarator declarator: (parenthesized_declarator)))] @name) @field
(translation_unit
  (declaration declarator: [(init_declarator) (identifier) (array_declarator) (pointer_declarator declarator: (identifier))] @name) @variable)
(linkage_specification
  (declaration_list (declaration declarator: [(init_declarator) (identifier) (array_declarator)] @name) @variable))
(comment) @comment
