const words = (list: string): string[] => list.trim().split(/\s+/);

/** They say nothing of what a text is about. Other languages' are told by how common they are. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  words(`
    a about above after again against all also am an and any anything are as at be because been before being below
    between both but by can cannot could did do does doing done down during each else ever few for from further had has
    have having he her here hers herself him himself his how i if in into is it its itself just let many may me might
    more most much must my myself no nor not now of off on once only or other our ours ourselves out over own same shall
    she should so some something such than that the their theirs them themselves then there these they this those
    through to too under until up us very was we were what when where which while who whom whose why will with would you
    your yours yourself yourselves hello hey hi oh ok okay please thank thanks yeah yes`),
);

/** The forms that a stemmer cannot undo, each after its plain form. Those with another common sense are left out. */
export const PLAIN_FORM: ReadonlyMap<string, string> = new Map(
  words(`
    become:became begin:began:begun break:broke:broken bring:brought build:built buy:bought catch:caught child:children
    choose:chose:chosen come:came deal:dealt dig:dug draw:drew:drawn dream:dreamt drink:drank:drunk drive:drove:driven
    eat:ate:eaten fall:fell:fallen feed:fed feel:felt fight:fought find:found fly:flew:flown foot:feet
    forget:forgot:forgotten freeze:froze:frozen get:got:gotten give:gave:given go:went:gone:goes grow:grew:grown
    hang:hung hear:heard hide:hid:hidden hold:held keep:kept know:knew:known lead:led learn:learnt lend:lent lose:lost
    make:made man:men mean:meant meet:met mouse:mice pay:paid ride:rode:ridden run:ran say:said see:saw:seen seek:sought
    sell:sold send:sent shoot:shot show:shown sing:sang:sung sit:sat sleep:slept speak:spoke:spoken spend:spent
    stand:stood steal:stole:stolen swim:swam:swum take:took:taken teach:taught tell:told think:thought
    throw:threw:thrown tooth:teeth understand:understood wake:woke:woken wear:wore:worn wife:wives win:won woman:women
    write:wrote:written`).flatMap((entry) => {
    const [plain = '', ...forms] = entry.split(':');
    return forms.map((form) => [form, plain] as const);
  }),
);

/** They frame a question, and are seldom in its answer. */
export const FRAMING_WORDS = 'kind type sort likely mention describe say tell remember remind recall';

export const MONTHS = words('january february march april may june july august september october november december');
export const WEEKDAYS = words('monday tuesday wednesday thursday friday saturday sunday');

/** A text with one of these says when something happened. */
export const TIME_WORDS = [
  ...words('yesterday today tonight tomorrow ago last next recently since night morning week weekend month year'),
  ...words('spring summer autumn winter'),
  ...MONTHS,
  ...WEEKDAYS,
].join(' ');
