// What people add to a request without changing it: greetings, thanks and contact lines. Stored digests depend on
// every list here.

import { groupBy } from '../domain/collections.ts';
import { isEnglish } from './dictionary.ts';
import { DECISIVE, FILLER, LIGHT } from './vocabulary.ts';
import { hashesOf, type Word, wordsOf } from './words.ts';

/** The English words that need no phrase are fillers in vocabulary.ts. */
const GREETINGS = `best regards, kind regards, warm regards, best wishes, sent from my iphone, sent from my phone,
  hallo, guten tag, guten morgen, guten abend, bitte, danke, danke schön, vielen dank, im voraus, viele grüße,
  mit freundlichen grüßen, hola, buenos días, buenas tardes, buenas noches, por favor, gracias, muchas gracias,
  de antemano, saludos, un saludo, bonjour, bonsoir, salut, s'il vous plaît, s'il te plaît, svp, merci, merci beaucoup,
  d'avance, cordialement, ciao, salve, buongiorno, buonasera, per favore, per piacere, grazie, grazie mille,
  cordiali saluti, hoi, goedemorgen, goedemiddag, goedendag, alsjeblieft, alstublieft, bedankt, alvast bedankt,
  dank je, dank je wel, dank u, dank u wel, met vriendelijke groet, olá, oi, bom dia, boa tarde, boa noite, obrigado,
  obrigada, muito obrigado, muito obrigada, atenciosamente, привет, здравствуйте, добрый день, доброе утро,
  добрый вечер, пожалуйста, спасибо, большое спасибо, заранее спасибо, с уважением, مرحبا, أهلا, السلام عليكم,
  صباح الخير, من فضلك, لو سمحت, شكرا, شكرا جزيلا, नमस्ते, नमस्कार, कृपया, धन्यवाद, शुक्रिया, बहुत धन्यवाद, 你好, 您好, 请问, 請問,
  谢谢, 謝謝, 多谢, 多謝, 非常感谢, 非常感謝, こんにちは, こんばんは, おはようございます, すみません, ありがとう, ありがとうございます, お願いします,
  よろしくお願いします, 안녕하세요, 감사합니다, 고맙습니다, 부탁드립니다`;

const phrases = new Map<number, number[][]>();
for (const phrase of GREETINGS.split(',')) {
  const hashes = hashesOf(phrase);
  const alike = [...(phrases.get(hashes[0] as number) ?? []), hashes].sort((a, b) => b.length - a.length);
  phrases.set(hashes[0] as number, alike);
}

/** Rules out nearly every word without a look-up in the map. */
const mayOpen = new Uint8Array(0x10000);
for (const hash of phrases.keys()) mayOpen[hash & 0xffff] = 1;

export function withoutGreetings(words: readonly Word[]): Word[] {
  const kept: Word[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as Word;
    const candidates = mayOpen[word.hash & 0xffff] ? phrases.get(word.hash) : undefined;
    const greeting = candidates?.find((hashes) => hashes.every((one, i) => words[at + i]?.hash === one));
    if (greeting) at += greeting.length - 1;
    else kept.push(word);
  }
  return kept;
}

// A line that only says who is writing or how to reach them is no part of the request. One that asks for something
// is, as in "Change my e-mail to …".

const setOf = (list: string): ReadonlySet<number> => new Set(hashesOf(list));

const NOUNS = setOf(`e email mail phone telephone tel mobile cell cellphone whatsapp contact address kontakt telefon
  telefonnummer handy handynummer rufnummer adresse mailadresse correo teléfono móvil celular contacto téléphone
  portable courriel coordonnées cellulare contatto contatti recapito indirizzo telefoon telefoonnummer mailadres
  emailadres telefone telemóvel contato почта телефон тел адрес контакт контакты имейл بريدي البريد هاتفي الهاتف ईमेल फोन
  फ़ोन संपर्क 邮箱郵电電话話手机機 メール 絡 이메일 이메일은 전화 전화번호 전화번호는 연락처 연락처는`);

const VERBS = setOf(`reach reached reachable contact contacted call text write reply respond ring message email touch
  erreichen erreichst erreichbar kontaktieren kontaktiere rufen ruf anrufen schreiben schreib antworten contactar
  contactarme contáctame contácteme contáctenme llamarme llámame llámeme escribirme escríbeme escríbame localizarme
  joindre joignable contacter contactez appeler appelez écrire écrivez contattarmi contattatemi contattami chiamarmi
  chiamami scrivermi scrivimi bereiken bereikbaar bel bellen mailen contatar contate contacte ligue ligar escreva
  связаться свяжитесь связи пишите напишите звоните позвоните تواصل التواصل اتصل الاتصال راسلني संपर्क कॉल 联系聯繫 連絡
  연락 연락해 연락주세요`);

const COPULAS = setOf('is are ist lautet es est è é это هو है 是为為 は 입니다');

/** Where a sentence that lost its full stop can be seen to go on with a contact line. */
const OPENERS = setOf(`my you i please feel if for best contact call reach email phone write reply text get sie du ich
  mein meine kontakt bitte rufen mi puede puedes pueden contacto contáctame contácteme llámame escríbeme mon vous je
  contactez appelez il la puoi potete può contatto contattami contattatemi mijn u bel meu o pode você contato entre мой
  моя вы со свяжитесь связаться пишите звоните для يمكنك يمكنكم بريدي رقم تواصل اتصل मेरा आप मुझसे 我请請你您可联聯 私連 제 연락처`);

const GLUE = setOf(`number no nr name details info information best way back directly via under through either feel free
  need needed necessary case questions anything else more further any anytime time get answer response updates follow up
  work home office personal preferred reference signed sent mich mir mit unter per über bei an oder und der die das
  können kannst bin nummer fragen rückfragen gerne jederzeit auch me al en el por de y número electrónico conmigo si
  favor pouvez peux suis au à par sur ou et le moi mail mio mia numero all mij op kunt kan ben te of nummer pelo pela em
  comigo minha ou номер мной мне можно можете по на или электронная меня معي بي على عبر أو الإلكتروني नंबर पर से कर करें सकते हैं
  या पता 的以通过過方式号號码碼地址或和 のアドレス番号先ですまごくださいに 번호 번호는 주소 주소는 로 으로 주세요 또는`);

/** These make a request of the line, or tie it to the words before it. */
const REQUESTS = setOf(`change update set add remove delete use new old wrong that if whether why but ändern ändere
  löschen neue neu falsch cambiar cambia cambie actualizar actualiza eliminar borrar nuevo changer changez modifier
  supprimer nouveau nouvelle cambiare aggiorna nuovo nuova wijzig wijzigen verander nieuw nieuwe mudar alterar altere
  novo изменить измените поменяйте удалите новый новая تغيير غير बदलें बदल नया 改换換删刪新 変更 변경 변경해`);

const VALUE =
  /(?:EMAIL|PHONE|ADDRESS|NAME)_REDACTED|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|\+?\(?\d[\d ()./-]{6,18}\d/g;

/** A longer turn is matched by its very words in any case. */
const MAX_CHARACTERS = 100_000;
const MOST_UNKNOWN = 2;
const MOST_IN_A_SIGNATURE = 5;
const LEAST_BEFORE = 3;

interface Line {
  readonly words: readonly Word[];
  /** The values, by where they start. */
  readonly values: ReadonlyMap<number, string>;
}

const isListed = ({ hash, weight }: Word): boolean =>
  weight <= LIGHT || [GLUE, NOUNS, VERBS, COPULAS, OPENERS].some((set) => set.has(hash));

function isContactLine({ words, values }: Line): boolean {
  const given = words.flatMap((word) => values.get(word.start) ?? []);
  const rest = words.filter((word) => !values.has(word.start));
  const has = (set: ReadonlySet<number>): boolean => rest.some((word) => set.has(word.hash));
  const isCued = has(NOUNS) || has(VERBS);
  // Digits that the filter left can as well be an order's number.
  if (given.length === 0 || (!isCued && given.some((value) => !/[@_]/.test(value)))) return false;
  const unknown = rest.filter((word) => !isListed(word));
  if (unknown.length === 0) return true;
  if (given.every((value) => value.startsWith('NAME'))) return false;
  if (unknown.some(({ hash, weight }) => weight >= DECISIVE || REQUESTS.has(hash))) return false;
  const isSignature = rest.every(
    (word, at) => word.isName || (at === 0 && rest[1]?.isName) || word.weight === FILLER || NOUNS.has(word.hash),
  );
  if (isSignature) return unknown.length <= MOST_IN_A_SIGNATURE;
  // The lists are far from complete for other languages, so there a line that ends in its value is enough.
  const endsInValue = values.has((words.at(-1) as Word).start);
  return isCued && endsInValue && unknown.length <= MOST_UNKNOWN && !unknown.some(({ hash }) => isEnglish(hash));
}

/** The contact line at the end of a sentence, as people write who use no full stops. */
function contactTail({ words, values }: Line): readonly Word[] {
  let from = words.length;
  for (let word = words[from - 1]; word && (values.has(word.start) || isListed(word)); word = words[from - 1]) from--;
  const firstValue = words.findIndex((word, at) => at >= from && values.has(word.start));
  const opens = (word: Word, at: number): boolean =>
    at >= Math.max(from, LEAST_BEFORE) && at < firstValue && OPENERS.has(word.hash);
  const start = words.findIndex(opens);
  const tail = start < 0 || REQUESTS.has((words[start - 1] as Word).hash) ? [] : words.slice(start);
  const has = (set: ReadonlySet<number>): boolean => tail.some((word) => set.has(word.hash));
  // "My e-mail X" can be the object of the words before it.
  const isClause =
    (has(NOUNS) && has(COPULAS)) || tail.some(({ hash }, at) => VERBS.has(hash) && (at === 0 || !NOUNS.has(hash)));
  return isClause && isContactLine({ words: tail, values }) ? tail : [];
}

/** A turn that says nothing else stays whole: it answers a question. */
export function withoutContactLines(turn: string): string {
  if (turn.length > MAX_CHARACTERS || !/_R|@|\d[\d ()./-]{6}/.test(turn)) return turn;
  const values = new Map<number, string>();
  const masked = turn.replace(VALUE, (value, at: number) => {
    values.set(at, value);
    return 'x'.repeat(value.length);
  });
  if (values.size === 0) return turn;
  const all = withoutGreetings(wordsOf(masked));
  const sentences = groupBy(all, (word) => word.sentence);
  const lines = [...sentences.values()].flatMap((words) => {
    if (!words.some((word) => values.has(word.start))) return [];
    const line = isContactLine({ words, values }) ? words : contactTail({ words, values });
    return line.length > 0 ? [line] : [];
  });
  const gone = new Set(lines.flat());
  if (!all.some((word) => word.weight > LIGHT && !gone.has(word))) return turn;
  let [kept, read] = ['', 0];
  for (const line of lines) {
    kept += `${turn.slice(read, line[0]?.start)} `;
    read = (line.at(-1) as Word).end;
  }
  return kept + turn.slice(read);
}
