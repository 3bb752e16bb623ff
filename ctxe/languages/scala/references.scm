(import_declaration) @import
(extends_clause type: [(type_identifier) @inherit (generic_type type: (type_identifier) @inherit)])
(instance_expression [(type_identifier) @new (generic_type type: (type_identifier) @new)])
(call_expression function: [(identifier) @call (generic_function function: (identifier) @call)])
(call_expression function: (field_expression value: (_) @receiver field: (_) @call))
(field_expression value: (_) @receiver field: (_) @value)
(parameter name: (_) @local)
(val_definition pattern: (identifier) @local)
(type_identifier) @type
