# A folder's modules and functions with their uses, from a tracer of Elixir's compiler. compilers.py reads what it prints.
defmodule Tracer do
  def trace({:on_module, code, _}, env) do
    for fetch <- [:fetch_specs, :fetch_types, :fetch_callbacks], {:ok, types} <- [apply(Code.Typespec, fetch, [code])] do
      for {module, place} <- modules_in(types) do
        note({"use", module, last_name(module), env.file, :erl_anno.line(place)})
      end
    end

    note({"module", env.module, last_name(env.module), env.file, env.line})

    for {name, arity} <- Module.definitions_in(env.module) do
      {_, _, meta, clauses} = Module.get_definition(env.module, {name, arity})

      for place <- [meta | Enum.map(clauses, &elem(&1, 0))] do
        note({"function", {env.module, name, arity}, "#{name}", env.file, place[:line]})
      end
    end

    :ok
  end

  def trace({kind, meta, module, name, arity}, env)
      when kind in [:remote_function, :remote_macro, :imported_function, :imported_macro] do
    note({"use", {module, name, arity}, "#{name}", env.file, meta[:line]})
  end

  def trace({kind, meta, name, arity}, env) when kind in [:local_function, :local_macro] do
    note({"use", {env.module, name, arity}, "#{name}", env.file, meta[:line]})
  end

  def trace({:alias_reference, meta, module}, env), do: note({"use", module, last_name(module), env.file, meta[:line]})

  def trace({kind, meta, module, _}, env) when kind == :require, do: trace({:alias_reference, meta, module}, env)
  def trace({:alias, meta, module, _, _}, env), do: trace({:alias_reference, meta, module}, env)

  def trace({:import, meta, module, options}, env) do
    for {name, arity} <- List.wrap(options[:only] || options[:except]) do
      note({"use", {module, name, arity}, "#{name}", env.file, meta[:line]})
    end

    note({"use", module, last_name(module), env.file, meta[:line]})
  end

  def trace(_, _), do: :ok

  # Typespecs are not traced, but the compiled module has them.
  defp modules_in({:remote_type, place, [{:atom, _, module} | rest]}), do: [{module, place} | modules_in(rest)]
  defp modules_in({:type, place, _, [{:atom, _, :__struct__}, {:atom, _, module}]}), do: [{module, place}]
  defp modules_in(term) when is_tuple(term), do: modules_in(Tuple.to_list(term))
  defp modules_in(term) when is_list(term), do: Enum.flat_map(term, &modules_in/1)
  defp modules_in(_), do: []

  defp note(row), do: :ets.insert(:rows, {row}) && :ok
  defp last_name(module), do: module |> inspect() |> String.split(".") |> List.last()

  # The compiler does not look inside a quote until it is expanded, and then it gives the place of the expansion.
  def quoted_lines(file) do
    tree = file |> File.read!() |> Code.string_to_quoted!()

    for {:quote, _, body} <- Macro.prewalker(tree), {_, meta, _} <- Macro.prewalker(body || []), uniq: true do
      meta[:line]
    end
  end
end

[root] = System.argv()
File.cd!(root)
Mix.start()
files = Path.wildcard("#{root}/**/*.ex")
:ets.new(:rows, [:named_table, :public])
Code.put_compiler_option(:tracers, [Tracer])
Code.put_compiler_option(:ignore_module_conflict, true)
{{:ok, _, _}, _} = Code.with_diagnostics(fn -> Kernel.ParallelCompiler.compile(files, return_diagnostics: true) end)

lines = Map.new(files, &{&1, &1 |> File.read!() |> String.split("\n") |> List.to_tuple()})
text = fn file, line -> if line && line in 1..tuple_size(lines[file] || {})//1, do: elem(lines[file], line - 1), else: "" end
has = fn file, line, name -> text.(file, line) =~ ~r/(?<![\w@])#{Regex.escape(name)}(?![\w?!])/ end

# What a macro generates has the line of the macro's call, where its name is not written.
rows = for {{_, _, name, file, line} = row} <- :ets.tab2list(:rows), has.(file, line, name), do: row
{uses, defined} = Enum.split_with(rows, &(elem(&1, 0) == "use"))
defined = Enum.filter(defined, fn {_, _, _, file, line} -> text.(file, line) =~ ~r/^\s*def(?!impl|struct|exception)/ end)

# The arities that default arguments give are one symbol, which is known by its first line.
numbers =
  defined
  |> Enum.group_by(&elem(&1, 1), fn {_, _, name, file, line} -> {file, line, name} end)
  |> Map.new(fn {symbol, places} -> {symbol, inspect(Enum.min(places))} end)

quoted = for file <- files, line <- Tracer.quoted_lines(file), do: {file, line}

unresolved =
  for {symbol, name} <- Enum.uniq(for {_, symbol, name, _, _} <- defined, do: {symbol, name}),
      {file, line} <- quoted,
      String.contains?(text.(file, line), name),
      do: {"unresolved", symbol, name, file, line}

for {kind, symbol, name, file, line} <- Enum.sort(defined ++ uses ++ unresolved), numbers[symbol] do
  IO.puts(Enum.join([kind, numbers[symbol], name, file, line], "\t"))
end
