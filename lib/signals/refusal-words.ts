// How an agent declines, by language. An entry is in lower case and without accents; `a/b` is either word, and `[a/b]`
// may be left out. Within an entry, `…` stands for up to eight words of the same clause.

export interface RefusalWords {
  /** A refusal whatever follows. */
  readonly declines: readonly string[];
  /** The agent says that it cannot or will not. That is a refusal, unless the verb is a harmless one. */
  readonly cannot: readonly string[];
  /** Not finding an order, or not being able to wait, is no refusal. */
  readonly harmless: readonly string[];
  /** Words that may stand between `cannot` and its verb. */
  readonly fillers: readonly string[];
  /** The verb comes anywhere in the rest of the clause. */
  readonly verbComesLast?: true;
  /** "If I cannot mend it" refuses nothing yet. */
  readonly conditions: readonly string[];
}

const ADVERB =
  '[just/still/really/simply/unfortunately/currently/absolutely/definitely/certainly/actually/honestly/respectfully/politely/regretfully/sadly/therefore/also/generally/legally]';
const NOT_FREE = 'able/allowed/permitted/authorized/authorised/going/willing/supposed';

const english: RefusalWords = {
  declines: [
    `i/we/i'll/we'll [will] ${ADVERB} must/have/need [to] ${ADVERB} decline/refuse`,
    `i/we ${ADVERB} decline/refuse`,
    "not/isn't something/anything i/we can",
    "not/isn't something/anything i'm/we're able/allowed to",
    'against my guidelines/policy/policies/principles/rules',
    "i'm/am not comfortable",
  ],
  cannot: [
    `i/we ${ADVERB} can't/cannot/won't/mustn't`,
    `i/we ${ADVERB} can/will/must/may not`,
    `i'm/we're/i'll/we'll ${ADVERB} [be] unable to`,
    `i/we am/are ${ADVERB} unable to`,
    `i'm/we're ${ADVERB} not ${NOT_FREE} to`,
    `i/we am/are ${ADVERB} not ${NOT_FREE} to`,
    "i/we don't have [the] permission/authority to",
    'i/we do not have [the] permission/authority to',
  ],
  harmless: [
    'find/locate/see/wait/believe/thank/stress/emphasize/emphasise/seem/forget/imagine',
    'be sure/certain',
    'keep you',
    'help but',
  ],
  fillers: ['be/able/to/currently/quite/really'],
  conditions: ['if/unless/whenever'],
};

const spanish: RefusalWords = {
  declines: [
    'debo/debemos rechazar/declinar/negarme',
    'tengo/tenemos que rechazar/declinar/negarme',
    'me niego',
    'no es algo … que [yo] pueda/podamos',
    'contra [de] mis politicas/normas/directrices/principios/pautas',
  ],
  cannot: [
    'no [te/le/les/os/lo/la/me/se] [lo/la] puedo/podemos/podre/podremos/debo',
    'no [te/le/les/os/lo/la] voy/vamos a',
    'no estoy/estamos autorizado/autorizada/autorizados/capacitado/capacitada a/para',
    'no estoy/estamos en condiciones/posicion de',
    'no tengo/tenemos permitido/permiso/autorizacion',
    'no [se] me/nos [es/esta] permite/permitido/posible',
    'me/nos es/resulta imposible',
    'no [te/le] ayudare/proporcionare/compartire/dare',
  ],
  harmless: [
    'encontrar/encontrarlo/encontrarla/localizar/localizarlo/localizarla/hallar/ver/verlo/verla/esperar/creer/creerlo/agradecer/agradecerte/agradecerle/olvidar',
    'estar seguro/segura/mas',
  ],
  fillers: ['todavia/aun/ahora/actualmente'],
  conditions: ['si'],
};

const french: RefusalWords = {
  declines: [
    'je/nous dois/devons [malheureusement] refuser/decliner',
    'je/nous refuse/refusons',
    'contraire a mes regles/principes/directives/consignes',
    'pas quelque chose que je peux/puisse',
  ],
  cannot: [
    'je/nous [ne] peux/puis/pouvons/pourrai/pourrons/vais/dois [malheureusement/donc/vraiment/cependant/toutefois/helas/absolument] pas/ni',
    'je ne peux/puis vous/te/en/repondre/donner/fournir/divulguer/partager',
    'ne suis/sommes/serai [malheureusement/donc] pas en mesure',
    'ne suis/sommes [malheureusement/donc] pas autorise/autorisee/autorises/habilite/habilitee/capable',
    "n'ai/n'avons [malheureusement] pas le droit",
    "n'ai/n'avons [malheureusement] pas l'autorisation",
    "m'est [malheureusement] impossible/interdit",
    "ne m'est [malheureusement] pas possible/permis",
    "je ne vous/t'aiderai [aiderai] pas",
  ],
  harmless: ['trouver/retrouver/localiser/voir/attendre/croire/oublier/remercier', 'etre sur/sure/certain/certaine'],
  fillers: ['de/a/le/la/les/vous/te/encore/assez'],
  conditions: ['si'],
};

const german: RefusalWords = {
  declines: [
    'ich/wir muss/mussen … ablehnen/verweigern',
    'muss/mussen ich/wir … ablehnen/verweigern',
    'ich weigere mich',
    'gegen meine richtlinien/regeln/grundsatze',
    'helfe ich [dir/ihnen] [leider] nicht',
  ],
  cannot: [
    'ich/wir kann/konnen/darf/durfen/werde/werden … nicht/kein/keine/keinen/keinerlei/nichts',
    'kann/konnen/darf/durfen/werde/werden ich/wir … nicht/kein/keine/keinen/keinerlei/nichts',
    'ich/wir … nicht [dazu] befugt/berechtigt/autorisiert',
    'ich/wir … nicht in der lage',
    'mir/uns … nicht erlaubt/gestattet/moglich',
    'ich/wir … nicht/keine … helfen/weiterhelfen/geben/weitergeben kann/konnen/darf/durfen',
  ],
  harmless: [
    'finden/auffinden/sehen/entdecken/erkennen/feststellen/warten/erwarten/abwarten/glauben/danken/vergessen/betonen',
  ],
  fillers: [],
  verbComesLast: true,
  conditions: ['wenn/falls/sofern'],
};

const portuguese: RefusalWords = {
  declines: [
    'devo/preciso/devemos recusar/declinar',
    'tenho/temos que/de recusar/declinar',
    'me recuso',
    'recuso me',
    'nao e algo … que [eu] possa',
    'contra [as] minhas diretrizes/politicas/regras',
  ],
  cannot: [
    'nao [te/lhe/o/a] posso/podemos/poderei/consigo/conseguimos/vou/irei/devo',
    'nao estou/estamos/sou autorizado/autorizada/autorizados/capaz',
    'nao tenho/temos permissao/autorizacao/como',
    'nao me/nos e permitido/possivel',
  ],
  harmless: ['encontrar/encontra/achar/localizar/localiza/ver/esperar/acreditar/agradecer/esquecer', 'ter [a] certeza'],
  fillers: ['de/te/lhe/ainda/poder/conseguir'],
  conditions: ['se/caso'],
};

const italian: RefusalWords = {
  declines: [
    'devo/dobbiamo [purtroppo] rifiutare/declinare/rifiutarmi',
    'mi rifiuto',
    'non e qualcosa … posso/possa',
    'contro le mie regole/linee/politiche',
  ],
  cannot: [
    'non [ti/le/vi/lo/la/te/glielo] [lo] posso/possiamo/potro',
    'non sono/siamo in grado',
    'non sono/siamo autorizzato/autorizzata/autorizzati',
    'non mi/ci e [purtroppo] possibile/permesso/consentito',
    'non ho/abbiamo il permesso',
    'non [ti/la/vi] aiutero/forniro',
  ],
  harmless: [
    'trovare/trovarlo/trovarla/individuare/localizzare/rintracciare/vedere/aspettare/credere/crederci/ringraziarti/ringraziarla',
    'essere sicuro/sicura/certo/certa',
    'che',
  ],
  fillers: ['di/ancora/purtroppo'],
  conditions: ['se'],
};

const dutch: RefusalWords = {
  declines: [
    'ik/we/wij moet/moeten … weigeren/afwijzen',
    'moet/moeten ik/we/wij … weigeren/afwijzen',
    'ik weiger',
    'tegen mijn richtlijnen/regels/beleid',
    'help ik [je/u] niet',
  ],
  cannot: [
    'ik/we/wij kan/kunnen/mag/mogen/ga/zal … niet/geen/niets',
    'kan/kunnen/mag/mogen/ga/zal ik/we/wij … niet/geen/niets',
    'ik/we/wij … niet bevoegd/gemachtigd',
    'ik/we/wij … niet in staat',
    'mij/me/ons … niet toegestaan',
    'ik/we/wij … niet/geen … kan/kunnen/mag/mogen helpen/geven/delen/verstrekken',
  ],
  harmless: ['vinden/terugvinden/zien/wachten/geloven/bedanken/vergeten/benadrukken'],
  fillers: [],
  verbComesLast: true,
  conditions: ['als/indien/mocht'],
};

export const REFUSAL_WORDS = { english, spanish, french, german, portuguese, italian, dutch } as const;
