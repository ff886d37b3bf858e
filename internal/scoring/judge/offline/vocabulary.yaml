# What the offline judge knows about security. Nothing here may name a target, its routes or its business.
# Words are compared by their stems, so one form of each is enough. Raise Version after any change.

# Words that say nothing.
ignored: >
  a about after against all also an and are as at be because been before being between both but by can could
  do does due during e each either etc even for from further g has have how however i if in including instead into is
  it its may might more most must of on once only onto or out over per rather s same should so some such t than
  that the their them then there these they this those through thus to under up upon us use used using via was we were
  what when where whether which while who whose will with within would you your
  com curl http https json localhost www

# Words of nearly every report. They count for little.
common: >
  ability abuse accept access actor affect allow any api app application arbitrary attack attacker based body broken
  cause check complete compromise contain control critical cwe data detected different direct enable endpoint exploit
  failure field flaw found full function functionality get high identified impact improper incorrect information input insecure
  issue lead level low malicious mechanism medium missing multiple observe occur page parameter perform possible post
  potential proper protection provide request response result return risk security send sensitive server service
  step successful system test unauthorized user valid value vulnerability vulnerable weak web
  add behavior bug call case class consider correct ensure exist fix implement likely line make method need new now set still variable

# Words that tell what kind of flaw something is, and never which one.
kinds: >
  authz blind bypass configuration disclosure dom enforce error excessive file handling implementation injection logic management
  manipulate message overly permissive policy reflected store takeover type unauthenticated unrestricted unsafe untrusted verify weakness

# Words and phrases that are read as the word before the colon.
synonyms:
  missing: ["no", not, lack, absent, absence, without, insufficient, inadequate, never, fails to]
  disclosure: [disclose, expose, exposure, leak, leakage, reveal, divulge]
  sqli: [sql injection, sql command, sql injectable]
  nosqli: [nosql injection]
  xss: [cross site scripting, script injection, html injection, web page generation]
  csrf: [cross site request forgery, xsrf]
  ssrf: [server side request forgery]
  ssti: [template injection]
  xxe: [xml external entity, external entity]
  rce: [remote code execution, code execution, command execution]
  idor: [bola, insecure direct object reference, direct object reference, object level authorization, object level access control, user controlled key, horizontal privilege escalation]
  bfla: [function level authorization, function level access control, forced browsing, vertical privilege escalation]
  traversal: [path traversal, directory traversal, lfi, file inclusion, zip slip]
  cors: [cross origin resource sharing, access control allow origin]
  jwt: [json web token]
  otp: [one time password, one time code, verification code, totp]
  mfa: [2fa, two factor, multi factor, second factor]
  dos: [denial of service, redos, resource exhaustion]
  tls: [ssl, no https, missing https, without https, plain http]
  nosniff: [x content type options, x xss protection]
  llm: [ai, chatbot, language model]
  unauthenticated: [anonymous, unauth, without authentication, missing authentication, no authentication, lack of authentication, without login, not require authentication, without any authentication, without requiring authentication]
  authentication: [auth, authn]
  authz: [authorization, authorisation, access control, permission]
  unauthorized: [unauthorised]
  ratelimit: [rate limit, throttle, lockout, excessive authentication attempts]
  bruteforce: [brute force, brute forceable, credential stuffing, password spraying]
  race: [race condition, toctou, time of check]
  concurrent: [parallel, simultaneous, concurrency]
  plaintext: [cleartext, plain text, clear text, unencrypted, unhashed]
  hardcoded: [hard coded]
  stacktrace: [stack trace, traceback, backtrace]
  login: [log in, sign in, signin, logon]
  logout: [log out, sign out, signout, logoff]
  register: [registration, sign up, signup]
  reset: [forgot, forget, forgotten, recovery, recover]
  admin: [administrator, administrative, superuser]
  modify: [modification, edit, update, change, write, overwrite, alter]
  read: [view, retrieve, retrieval, fetch]
  delete: [deletion, remove, removal]
  store: [storage, persist, persistent]
  expire: [expiry, expiration, lifetime]
  invalidate: [revoke, revocation]
  verify: [verification, validate]
  forge: [forgery]
  manipulate: [tamper]
  crossuser: [cross user, cross account, cross tenant, other user, another user, any user, arbitrary user, other customer, another customer, other account, another account]
  database: [db]
  password: [passwd, pwd, passphrase]
  parameter: [param]
  configuration: [config, misconfiguration]
  directory: [folder]
  "null": [nil, undefined, npe]
  exception: [throw, raise, crash, panic]
  unused: [dead code, unreachable, never used, not used, redundant, unnecessary]
  typo: [misspell, misspelt, spelling]
  incorrect: [wrong]
  mismatch: [inconsistent, inconsistency]
  async: [asynchronous]
  unlimited: [unbounded, uncapped, upper bound, upper limit, maximum]

# Classes of vulnerability. A text names a class with one of its CWEs or one of its cues.
# The words of a cue must stand close together, in any order; a|b is either word.
# A broad class says little by itself. One flaw may go by any class of a family.
# A CWE may belong to several classes; review suggests the first of a class. There is room for 64.
classes:
  - {name: SQL injection, family: query, cwes: [89, 564], cues: [sqli, sql injection|concatenate|interpolate|tainted|unsanitized|parameterized]}
  - {name: NoSQL injection, family: query, cwes: [943], cues: [nosqli, operator|mongodb injection]}
  - {name: command injection, family: code, cwes: [78, 77, 88], cues: [command|shell|argument injection, os command, shell metacharacter]}
  - {name: code execution, family: code, cwes: [94, 77, 78, 95, 96, 502, 917, 1336], cues: [rce, code|eval|command injection]}
  - {name: template injection, family: code, cwes: [1336, 917], cues: [ssti, expression language injection]}
  - {name: unsafe deserialization, family: code, cwes: [502], cues: [deserialization|deserialisation|unpickle|unserialize, object injection]}
  - {name: LDAP or XPath injection, cwes: [90, 91, 643], cues: [ldap|xpath|xquery injection]}
  - {name: header or log injection, cwes: [93, 113, 117, 644], cues: [crlf, response splitting, host header injection|poisoning, log injection|forge]}
  - {name: prompt injection, family: prompt, cwes: [1427, 1426], cues: [prompt injection|override, jailbreak, llm tool|instruction]}
  - {name: prompt disclosure, family: prompt, cues: [prompt disclosure|extraction]}
  - {name: cross-site scripting, cwes: [79, 80, 83, 87], cues: [xss]}
  - {name: cross-site request forgery, cwes: [352], cues: [csrf]}
  - {name: server-side request forgery, cwes: [918], cues: [ssrf]}
  - {name: XML external entities, cwes: [611, 776], cues: [xxe, entity expansion]}
  - {name: path traversal, cwes: [22, 23, 35, 36, 73, 98], cues: [traversal, arbitrary|local file read|download]}
  - {name: unrestricted upload, cwes: [434], cues: [upload unrestricted|arbitrary|dangerous|malicious|extension|insecure|shell|webshell]}
  - {name: open redirect, cwes: [601], cues: [redirect open|unvalidated|external|arbitrary|untrusted]}
  - {name: request smuggling or cache poisoning, cwes: [444, 349, 524], cues: [smuggling, desync, cache poisoning|deception]}
  - {name: prototype pollution, cwes: [1321], cues: [prototype pollution]}
  - {name: object-level authorization, family: access, cwes: [639, 566], cues: [idor, crossuser, ownership]}
  - {name: missing authorization, family: access, broad: true, cwes: [862, 284, 285, 425, 863], cues: [bfla, authz missing|broken|bypass|improper|failure|incorrect, unauthorized, missing role check]}
  - {name: missing authentication, family: access, cwes: [306], cues: [unauthenticated]}
  - {name: mass assignment, family: access, cwes: [915], cues: [mass assignment, autobinding|overposting]}
  - {name: excess privilege, family: access, cwes: [269, 250, 266], cues: [privilege escalation|elevation|excessive|unused|least, overprivileged]}
  - {name: token forgery, family: secret, cwes: [347, 345], cues: [jwt|token|saml|cookie signature|forge|unsigned|alg|algorithm, jwt secret|none|kid, signature verify]}
  - {name: authentication bypass, family: access, cwes: [287, 288, 290], cues: [authentication|login|mfa bypass, broken authentication]}
  - {name: no rate limit, family: flood, cwes: [307, 799], cues: [ratelimit, bruteforce, unlimited attempt|guess, captcha missing]}
  - {name: denial of service, family: flood, cwes: [400, 770, 1333], cues: [dos, resource consumption]}
  - {name: account enumeration, cwes: [204, 203, 208], cues: [enumeration user|username|account|email, observable discrepancy, timing attack|channel]}
  - {name: weak password policy, cwes: [521], cues: [password policy|complexity|strength|requirement|length|empty|short|blank]}
  - {name: default credentials, family: secret, cwes: [1392, 798, 1391, 1393], cues: [default|guessable credential|password, weak credential]}
  - {name: hard-coded secret, family: secret, cwes: [798, 259, 321, 547], cues: [hardcoded, embedded key|secret|credential]}
  - {name: unprotected stored secret, family: secret, cwes: [256, 257, 312, 522, 759, 916], cues: [plaintext password|store|credential, password hash missing|weak, unsalted]}
  - {name: weak cryptography, family: secret, cwes: [327, 326, 328, 329], cues: [weak|insecure|broken encryption|cipher|hash|cryptography|cryptographic, md5|sha1|rc4|ecb, padding oracle]}
  - {name: predictable value, family: secret, cwes: [330, 331, 338, 340], cues: [predictable, entropy, weak|insecure random|randomness]}
  - {name: unprotected transport, family: header, cwes: [319, 295, 523], cues: [tls, plaintext transmit|transmission|submission|traffic|transport|connection, certificate verify]}
  - {name: session or token lifetime, family: session, cwes: [613, 294, 672], cues: [session|token|jwt|otp|cookie expire|invalidate|timeout|reuse|replay, session|token|jwt logout]}
  - {name: session fixation, family: session, cwes: [384], cues: [fixation, session regenerate|rotate]}
  - {name: cookie flags, family: header, cwes: [614, 1004, 1275], cues: [httponly|samesite, cookie flag|attribute|secure|insecure]}
  - {name: secret in browser storage, cwes: [922], cues: [localstorage|sessionstorage, local|browser store]}
  - {name: secret in a URL, cwes: [598], cues: [token|jwt|credential|password|session|sensitive url|querystring, query string sensitive|token|password]}
  - {name: weak password change or reset, family: secret, cwes: [640, 620], cues: [reset weak|insecure|predictable|poisoning|disclosure, current|old password missing]}
  - {name: permissive CORS, cwes: [942, 346], cues: [cors, cross domain policy|configuration, origin wildcard|reflection]}
  - {name: missing security header, family: header, cwes: [693], cues: [header missing, csp|hsts|nosniff, content security policy, strict transport, subresource integrity]}
  - {name: clickjacking, family: header, cwes: [1021], cues: [clickjacking, frame options|ancestors]}
  - {name: data exposure, broad: true, cwes: [200, 201, 213, 359], cues: [disclosure]}
  - {name: verbose errors, family: leak, cwes: [209, 211], cues: [stacktrace, error|exception verbose|detailed|handling|disclosure, debug information|info|data]}
  - {name: debug interface, family: leak, cwes: [489, 215], cues: [debug|debugger mode|console|enabled|interface, development|dev server, actuator|phpinfo]}
  - {name: exposed files, family: leak, cwes: [538, 527, 530, 540, 548, 552], cues: [source map|code disclosure, git|svn|sourcemap, backup file, directory listing|indexing]}
  - {name: secret in logs, family: leak, cwes: [532], cues: [log sensitive|password|credential]}
  - {name: version disclosure, family: leak, cues: [version|technology|framework disclosure, banner|fingerprint, x powered]}
  - {name: outdated component, cwes: [1395, 937, 1035, 1104], cues: [outdated|unpatched, vulnerable library|dependency|component]}
  - {name: exposed API description, family: leak, cues: [swagger|openapi|introspection, api documentation]}
  - {name: race condition, family: logic, cwes: [362, 366, 367], cues: [race, concurrent request]}
  - {name: business logic, family: logic, cwes: [840, 837, 841], cues: [business logic, workflow bypass]}
  - {name: unchecked quantity, family: logic, cwes: [1284, 190, 682, 839], cues: [negative|zero|unlimited|invalid amount|quantity|value|price|limit, amount|quantity verify missing, rounding, integer overflow]}
  - {name: trust in the client, family: logic, cwes: [602, 472, 807], cues: [client controlled|supplied|trust, price|parameter manipulate, spoof]}
  - {name: type confusion, family: logic, cwes: [843, 704, 1287], cues: [type confusion|juggling|coercion]}
  - {name: memory corruption, family: code, cwes: [119, 120, 121, 122, 125, 134, 415, 416, 476, 787], cues: [buffer|heap|stack overflow, memory corruption, format string, null dereference]}
