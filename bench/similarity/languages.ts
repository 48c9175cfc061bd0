// What the edits add to a text, in each language. A model wrote these.

export interface Language {
  readonly greetings: readonly string[];
  readonly thanks: readonly string[];
  /** `@` is an e-mail address, `#` a phone number and `*` a name. */
  readonly contactLines: readonly string[];
  /** Sentences in which `*` is a name or a place, and a code. */
  readonly about: string;
  readonly withCode: string;
  /** Names and places that are about a letter apart. */
  readonly pairs: readonly string[];
  readonly unspaced: boolean;
}

const LATIN_NAMES = 'Mario/Maria Daniel/Daniela Marco/Marko Linz/Lienz Bern/Berg Gambia/Zambia';

function language(courtesies: string, contactLines: string, sentences: string, pairs: string): Language {
  const [greetings = [], thanks = []] = courtesies.split(' ~ ').map((list) => list.split('|'));
  const [about = '', withCode = ''] = sentences.split('|');
  const unspaced = !about.includes(' ');
  return {
    greetings,
    thanks,
    contactLines: contactLines.split('|'),
    about,
    withCode,
    pairs: pairs.split(' '),
    unspaced,
  };
}

export const ENGLISH = language(
  'Hi,|Hello there!|Quick question:|Good morning. Can you help me with this? ~ Thanks!|Thank you very much.|Please help.|Thanks in advance',
  'You can reach me at @.|My email is @|Contact: @, #|Please call me back on # if you need anything else.|Best regards,\n*\n#|Reply to @ please.|(My phone number is #.)',
  'It is about * this time.|My booking is * as before.',
  `${LATIN_NAMES} Ireland/Iceland Iran/Iraq Niger/Nigeria Austria/Australia Brian/Bryan Jon/John Anna/Hanna Arnold/Ronald Dayton/Layton Kessler/Kestler Mali/Bali`,
);

export const LANGUAGES: Readonly<Record<string, Language>> = {
  en: ENGLISH,
  de: language(
    'Hallo,|Guten Tag! ~ Danke!|Vielen Dank im Voraus.',
    'Sie erreichen mich unter #.|Meine E-Mail-Adresse ist @.|Kontakt: @',
    'Es geht um * diesmal.|Mein Buchungscode ist * wie zuvor.',
    `${LATIN_NAMES} Irland/Island Iran/Irak Gambia/Sambia Meier/Meyer Hamburg/Homburg`,
  ),
  es: language(
    'Hola,|Buenos días. ~ Gracias.|Muchas gracias.',
    'Mi correo es @.|Puede contactarme en el #.|Contacto: @',
    'Se trata de * esta vez.|Mi código es * como antes.',
    `${LATIN_NAMES} Irlanda/Islandia Irán/Irak Valencia/Palencia Hernández/Fernández`,
  ),
  fr: language(
    'Bonjour,|Salut ! ~ Merci.|Merci beaucoup.',
    'Vous pouvez me joindre au #.|Mon adresse e-mail est @.|Contact : @',
    "Il s'agit de * cette fois.|Ma référence est * comme avant.",
    `${LATIN_NAMES} Irlande/Islande Gambie/Zambie Rennes/Vannes Michel/Michèle`,
  ),
  it: language(
    'Ciao,|Buongiorno. ~ Grazie.|Grazie mille.',
    'Potete contattarmi al #.|La mia email è @.|Contatto: @',
    'Si tratta di * questa volta.|Il mio codice è * come prima.',
    `${LATIN_NAMES} Irlanda/Islanda Parma/Palma Rossi/Rossa Paolo/Paola`,
  ),
  nl: language(
    'Hoi,|Goedemorgen. ~ Bedankt.|Alvast bedankt.',
    'U kunt mij bereiken op #.|Mijn e-mailadres is @.|Contact: @',
    'Het gaat om * deze keer.|Mijn code is * zoals eerder.',
    `${LATIN_NAMES} Ierland/IJsland Iran/Irak Jansen/Janssen Haarlem/Harlem`,
  ),
  pt: language(
    'Olá,|Bom dia. ~ Obrigado.|Muito obrigada.',
    'Meu e-mail é @.|Pode me contatar pelo #.|Contato: @',
    'Trata-se de * desta vez.|O meu código é * como antes.',
    `${LATIN_NAMES} Irlanda/Islândia Gâmbia/Zâmbia Paulo/Paula Porto/Horto`,
  ),
  ru: language(
    'Здравствуйте,|Добрый день! ~ Спасибо.|Заранее спасибо.',
    'Моя почта @.|Со мной можно связаться по телефону #.|Контакты: @',
    'Речь про * на этот раз.|Мой код * как раньше.',
    'Ирландию/Исландию Иран/Ирак Гамбию/Замбию Омск/Томск Марина/Карина Иванов/Иванова',
  ),
  ar: language(
    'مرحبا،|السلام عليكم. ~ شكرا.|شكرا جزيلا.',
    'بريدي الإلكتروني هو @.|يمكنك التواصل معي على #.',
    'الأمر عن * هذه المرة.|رمز الحجز * كما سبق.',
    'غامبيا/زامبيا أيرلندا/آيسلندا النيجر/نيجيريا حسن/حسين سمير/سميرة',
  ),
  hi: language(
    'नमस्ते,|नमस्कार। ~ धन्यवाद।|शुक्रिया।',
    'मेरा ईमेल @ है।|आप मुझसे # पर संपर्क कर सकते हैं।',
    'इस बार * की बात है।|मेरा कोड * ही है।',
    'आयरलैंड/आइसलैंड ईरान/इराक गाम्बिया/ज़ाम्बिया रमेश/उमेश रायपुर/रामपुर',
  ),
  zh: language(
    '你好，|您好。 ~ 谢谢。|非常感谢。',
    '我的邮箱是@。|请联系我：#。',
    '这次是*的事。|我的预订码是*。',
    '冈比亚/赞比亚 伊朗/伊拉克 山西/陕西 台南/台北',
  ),
  ja: language(
    'こんにちは。|すみません、 ~ ありがとうございます。|よろしくお願いします。',
    '私のメールアドレスは@です。|連絡先：#',
    '今回は*の件です。|予約コードは*です。',
    'ガンビア/ザンビア イラン/イラク アイルランド/アイスランド 福島/福岡',
  ),
  ko: language(
    '안녕하세요, ~ 감사합니다.|고맙습니다.',
    '제 이메일은 @ 입니다.|연락처: #',
    '이번에는 * 건입니다.|예약 코드는 * 입니다.',
    '감비아/잠비아 이란/이라크 아일랜드/아이슬란드 청주/충주',
  ),
};
