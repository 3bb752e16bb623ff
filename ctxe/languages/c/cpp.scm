; Read together with c.scm.
(namespace_definition name: (_) @name) @module
(class_specifier name: (_) @name body: (_)) @class
(function_definition declarator: [(reference_declarator) (operator_cast) (qualified_identifier)] @name) @function
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(field_declaration
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)])
    (pointer_declarator declarator: (function_declarator declarator: (field_identifier)))
    (reference_declarator (function_declarator))] @name) @method
(field_declaration declarator: (pointer_declarator declarator: (function_declarator declarator: (operator_name))) @name) @method
(field_declaration_list (declaration declarator: (function_declarator) @name) @method)
(field_declaration_list (template_declaration (declaration declarator: [(function_declarator) (pointer_declarator) (reference_declarator)] @name) @method))
(field_declaration declarator: (reference_declarator (field_identifier) @name)) @field
(namespace_definition body: (declaration_list (declaration declarator: (init_declarator) @name) @variable))
