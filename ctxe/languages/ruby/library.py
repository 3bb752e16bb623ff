"""What the methods of Ruby's own classes and of Rails hand back. No workspace has their source."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Members that have no name in the source.
ITEM = "<item>"  # of a collection
RECORD = "<record>"  # of a model's class, of a relation, or the record itself
FIELD = "<field>"  # before a name: only a field will do

MODELS = _words("ActiveRecord.Base ApplicationRecord Mongoid.Document Sequel.Model")
MAILERS = _words("ActionMailer.Base ApplicationMailer Devise.Mailer")
# Their classes pass every call on to an instance.
FORWARDERS = MAILERS | {"ActiveSupport.CurrentAttributes"}
TEST_CASES = _words(
    """ActionDispatch.IntegrationTest ActionDispatch.SystemTestCase ActionController.TestCase ActionView.TestCase
    ActiveJob.TestCase ActionMailer.TestCase ActionCable.Channel.TestCase ActionCable.Connection.TestCase"""
)
# A variable with one of these names is as likely to hold a library's object as one of a class that has the name.
THINGS = _words(
    """request response error exception config configuration logger client connection result file path url uri node
    context base application engine server session cache store options data value item string parser event"""
)
CORE = {"string": "String", "list": "Array", "map": "Hash", "int": "Integer", "float": "Float", "symbol": "Symbol"}
# They add nothing that code could mistake for a method of its own.
PLAIN_BASES = _words("Comparable Singleton Forwardable ActiveSupport.Concern Struct Object")

MAPPERS = _words("map collect filter_map")
FOLDERS = _words("inject reduce")  # an item is the second parameter of their block
VISITORS = (
    MAPPERS
    | FOLDERS
    | _words(
        """each each_with_index each_with_object reverse_each find_each flat_map select filter reject find detect
        find_all any? all? none? one? count sum sort_by min_by max_by group_by index_by index_with partition uniq
        map! select! reject! sort_by! delete_if keep_if take_while drop_while to_h with_index tally_by"""
    )
)
GIVE_ITEM = _words("first last second third sample find detect min max min_by max_by pop shift fetch at sole []")
GIVE_SAME = _words(
    """select filter reject find_all sort sort_by reverse uniq compact compact_blank to_a to_set drop take_while
    drop_while shuffle each each_with_index reverse_each lazy without excluding including concat push dup clone freeze
    presence tap + - | & <<"""
)
GIVE_RECORD = _words(
    """new build create create! find find_by find_by! find_sole_by find_signed find_signed! find_or_create_by
    find_or_create_by! find_or_initialize_by create_or_find_by create_or_find_by! first first! last last! second take
    take! sole first_or_create first_or_create! first_or_initialize authenticate_by"""
)
GIVE_RELATION = _words(
    """all where not or and rewhere order reorder reverse_order in_order_of limit offset joins left_joins
    left_outer_joins includes preload eager_load references select reselect distinct group having merge none unscoped
    unscope except only lock readonly strict_loading from with missing associated extending create_with load reload
    find_each in_batches page per paginate friendly with_deleted"""
)
GIVE_SELF = _words("dup clone freeze tap presence itself reload lock!")
# The methods of every object and every class.
UNIVERSAL = GIVE_SELF - {"reload", "lock!"} | _words(
    """to_s to_i to_f to_a to_h to_sym to_json as_json to_param to_query to_yaml inspect hash nil? blank? present? in?
    is_a? kind_of? instance_of? respond_to? frozen? eql? equal? == != === =~ <=> ! send public_send __send__ try try!
    then method methods object_id class singleton_class instance_variable_get instance_variable_set instance_variables
    instance_variable_defined? instance_eval instance_exec define_singleton_method extend enum_for to_enum deep_dup
    initialize stubs expects stub unstub"""
)
KERNEL = _words(
    """puts print p pp warn raise fail require require_relative load autoload loop lambda proc format sprintf printf
    sleep rand system exec spawn fork exit abort at_exit trap catch throw block_given? binding caller open gets eval
    __dir__ __method__ __FILE__ __LINE__ Integer Float String Array Hash Rational Pathname URI BigDecimal"""
)
ON_CLASSES = _words(
    """name superclass ancestors allocate include prepend included private protected public attr_reader attr_writer
    attr_accessor define_method alias_method remove_method undef_method module_function private_constant const_get
    const_set const_defined? constants instance_method instance_methods method_defined? class_eval module_eval
    private_class_method delegate descendants subclasses class_attribute"""
)
# Those that Rails gives a model or a controller, and that an application may override.
RAILS = _words(
    """id save save! update update! destroy destroy! delete valid? invalid? errors persisted? new_record? reload touch
    attributes serializable_hash cache_key to_partial_path to_key count exists? pluck transaction table_name model_name
    render redirect_to params request response session cookies flash headers head logger default_url_options mail"""
)
# So common in libraries that a match by name alone says nothing.
EVERYDAY = RAILS | VISITORS | GIVE_ITEM | GIVE_SAME | GIVE_RELATION | _words("empty? size length include? key? join")
CONSTANTS = frozenset(CORE.values()) | _words(
    """Object BasicObject Kernel Module Class Comparable Enumerable Numeric NilClass TrueClass FalseClass Range Regexp
    Proc Struct Data Set Time Date DateTime File Dir IO StringIO Pathname URI JSON YAML Thread Mutex Process Math
    Exception StandardError ArgumentError RuntimeError NotImplementedError ENV ARGV Logger SecureRandom Rails"""
)
