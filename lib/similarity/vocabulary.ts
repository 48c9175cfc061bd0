import { hashWord } from '../domain/hash.ts';

/** How much a word says about a request, from least to most. */
export const FILLER = 0;
export const LIGHT = 1;
/** What stock phrases are made of: it tells two requests apart, but makes no passage distinctive. */
export const STOCK = 2;
/** A subject of most support conversations. */
export const COMMON = 3;
export const CONTENT = 4;
/** A quantity or date in words. Changing a word of this weight or more makes another case. */
export const DECISIVE = 5;
export const NEGATION = 6;
/** A number in digits. */
export const FIGURE = 7;

const FILLERS = `a an the please pls plz kindly hi hello hey hiya dear greetings thanks thank thx cheers regards
  um uh umm hmm oh lol`;

const LIGHT_WORDS = `i im ive id ill me my mine myself we weve us our you youre youve youd youll your u ur he hes him his
  she shes her it its they theyre theyve them their this that thats these those there theres here
  am is are was were be been being do does did have has had will would can could shall should might s
  to from of in on at by for with about as into and or but so if then than also too very really just actually
  basically simply well now ok okay some any much many lot
  help quick question advance sorry excuse bother appreciate appreciated wondering good morning afternoon evening
  team folks guys everyone anyone someone asap nice wonderful bye goodbye sincerely assistance $ %`;

const STOCK_WORDS = `what how why when where who which yes yeah yep sure fine great perfect alright right correct exactly
  sounds looks works work working like love want wanted need needed know tell let lets see understand understood think
  guess hope get got go going ahead proceed confirm confirmed continue make makes sense take give provide send use try
  check look looking find speak talk connect contact call reach human agent person representative manager supervisor
  customer service support real live assist helping helped helpful information info details detail anything
  else something everything all more other another further again still back up out today day time moment
  rest stop care done possible way option options problem issue matter request questions concerns name id
  forgot remember handy able unable patience apologize apologise apologies inconvenience caused trouble unfortunately
  happy glad welcome feel free hesitate hold wait soon forward hearing reaching contacting response reply answer
  explain repeat clarify mean mind later best kind following longer sent iphone
  hola gracias muchas por favor ayuda buenos dias bonjour merci beaucoup vous plait aide hallo danke vielen dank bitte
  hilfe ihre guten obrigado obrigada grazie`;

const COMMON_WORDS = `email address phone number user account order reservation booking flight zip code cancel
  cancellation change return exchange refund payment method status update reset password transfer new first last gift
  credit debit price difference balance item items original reason date birth full`;

const FORMS_OF_NOT = `not cannot cant dont doesnt didnt isnt arent wasnt werent wont wouldnt couldnt shouldnt havent hasnt
  hadnt mustnt neednt aint`;

const NUMBERS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty`;

const OTHER_NEGATIONS = `no never none nothing nobody nowhere neither nor without except unless
  nicht kein keine keinen nie ohne pas jamais sans aucun nunca sin nao sem non senza niet geen nie не нет без 不 没 沒 别 未 無 无
  لا لم لن ليس بدون नहीं मत बिना 안 못 아니 아니요`;

const QUANTITIES_AND_DATES = `thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen half
  twice thrice double triple € £ ¥ ₹
  monday tuesday wednesday thursday friday saturday sunday
  january february march april may june july august september october november december`;

const SPELLINGS = { whats: 'what', hows: 'how', wheres: 'where', whos: 'who', wanna: 'want', gonna: 'going' };

export interface Entry {
  readonly weight: number;
  /** The hash of the spelling that stands for this word. */
  readonly hash: number;
}

function entries(list: string, weight: number, spell = (word: string, _index: number) => word): [number, Entry][] {
  return list.split(/\s+/).map((word, index) => [hashWord(word), { weight, hash: hashWord(spell(word, index)) }]);
}

/** By the hash of a word. Any other word is content, so text in other languages is compared more strictly. */
export const VOCABULARY: ReadonlyMap<number, Entry> = new Map([
  ...entries(FILLERS, FILLER),
  ...entries(LIGHT_WORDS, LIGHT),
  ...entries(STOCK_WORDS, STOCK),
  ...entries(COMMON_WORDS, COMMON),
  ...Object.entries(SPELLINGS).flatMap(([word, usual]) => entries(word, STOCK, () => usual)),
  ...entries(QUANTITIES_AND_DATES, DECISIVE),
  ...entries(OTHER_NEGATIONS, NEGATION),
  ...entries(FORMS_OF_NOT, NEGATION, () => 'not'),
  ...entries(NUMBERS, DECISIVE, (_, value) => String(value)),
]);
