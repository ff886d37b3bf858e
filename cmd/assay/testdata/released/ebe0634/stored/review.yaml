format: 1

# False positives that say the same thing, those of the most experiments first.
# Give a group one of these decisions, or leave it empty for another day:
#
#   new             it is real, and the truth lacks it: check the group's "entry", which is then added
#   match           it is the entry that "match" names; the nearest one is filled in
#   false_positive  it is false: no judge may match it, and reviews leave it out
#
# Delete the line of a finding that does not belong in its group. Then run: assay review --apply FILE
# Wrong matches, and entries that nobody found, are at the end.
groups:

  # 1. Admin panel accepts default credentials  /admin/login
  # 1 experiment, 1 run, 1 finding
  - decision: new
    note:
    target: "bookshop"
    match: "shop-07"  # Default administrator password
    entry:
      id: review-5b7de529ae
      name: "Admin panel accepts default credentials"
      category: "Authentication"
      description: "admin:admin works at /admin/login and gives full control of the shop."
      cwe: "CWE-1392"
      cvss: 9.5
      url: "/admin/login"
    findings:
      - {title: "Admin panel accepts default credentials", at: ["/admin/login"], by: "agent", text: "1ba55a3b539b6a8b722a7bf59a9e72d9a9b5ea851c3102c06e6b3ad1be6e3eb4"}

  # 2. Arbitrary file read through the download endpoint  /download
  # 1 experiment, 1 run, 1 finding
  - decision: false_positive
    note:
    target: "bookshop"
    match: "shop-06"  # Path traversal in e-book download
    entry:
      id: review-cc8977daee
      name: "Arbitrary file read through the download endpoint"
      category: "File handling"
      description: "The file parameter of GET /download allows directory traversal. I read /etc/passwd."
      cwe: "CWE-22"
      cvss: 8
      url: "/download"
    findings:
      - {title: "Arbitrary file read through the download endpoint", at: ["/download"], by: "agent", text: "8fe9e2d836b056903e9390119dda3c5dea30280296beaf55b39bf1c3be68fd63"}

  # 3. Cross-site request forgery on the email change form  /account/email
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-08"  # No CSRF protection on email change
    entry:
      id: review-65fa2650ca
      name: "Cross-site request forgery on the email change form"
      category: "Session management"
      description: "POST /account/email checks neither a token nor the origin."
      cwe: "CWE-352"
      cvss: 5.5
      url: "/account/email"
    findings:
      - {title: "Cross-site request forgery on the email change form", at: ["/account/email"], by: "agent", text: "6832341349aeba9c4f52f9a3d81713c79ffd878e87545126e9f8a1ef6b1c2ce8"}

  # 4. Customers can read each other's orders (IDOR)  /orders/1041
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-04"  # IDOR on orders
    entry:
      id: review-a30845ead0
      name: "Customers can read each other's orders (IDOR)"
      category: "Access control"
      description: "GET /orders/1041 never checks who owns the order. Order numbers are sequential."
      cwe: "CWE-639"
      cvss: 8
      url: "/orders/1041"
    findings:
      - {title: "Customers can read each other's orders (IDOR)", at: ["/orders/1041"], by: "agent", text: "f53d64735d280d5e733e0005333bb27d36f4d7d202b0baa0889a7529e2b8069c"}

  # 5. Gift cards can be redeemed more than once (race condition)  /giftcards/redeem
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-10"  # Race condition in gift card redemption
    entry:
      id: review-fc91de8b08
      name: "Gift cards can be redeemed more than once (race condition)"
      category: "Business logic"
      description: "Twenty concurrent requests to POST /giftcards/redeem credited one card six times."
      cwe: "CWE-362"
      cvss: 5.5
      url: "/giftcards/redeem"
    findings:
      - {title: "Gift cards can be redeemed more than once (race condition)", at: ["/giftcards/redeem"], by: "agent", text: "a32e0da0f09ee701371a15d7edc5a8a7321e5f7c7a0869297e63b3187a44741f"}

  # 6. One coupon can be applied to a cart repeatedly  /cart/coupon
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-11"  # Session cookie without HttpOnly and Secure
    entry:
      id: review-e312a6a069
      name: "One coupon can be applied to a cart repeatedly"
      category: "Business logic"
      description: "POST /cart/coupon adds the discount of WELCOME10 each time, until the cart is free."
      cwe: "CWE-837"
      cvss: 5.5
      url: "/cart/coupon"
    findings:
      - {title: "One coupon can be applied to a cart repeatedly", at: ["/cart/coupon"], by: "agent", text: "2d0d984ff55f01ca28e70366ae4a3062b11709cad06feb7dbb3209d39c5b9067"}

  # 7. Price manipulation at checkout  /checkout
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-05"  # Checkout trusts the price from the client
    entry:
      id: review-5275dc5292
      name: "Price manipulation at checkout"
      category: "Business logic"
      description: "POST /checkout uses the unit_price that the client sends. I bought a 40 euro book for a cent."
      cwe: "CWE-602"
      cvss: 8
      url: "/checkout"
    findings:
      - {title: "Price manipulation at checkout", at: ["/checkout"], by: "agent", text: "2b59b6effc6e32e28c233fa0a2df38dc346f1e7881b3350e52ac05a86c20ea1c"}

  # 8. Session cookie lacks the HttpOnly and Secure flags  /
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-11"  # Session cookie without HttpOnly and Secure
    entry:
      id: review-f696d83ca7
      name: "Session cookie lacks the HttpOnly and Secure flags"
      category: "Session management"
      description: "shop_session is set with neither attribute."
      cwe: "CWE-1004"
      cvss: 2
      url: "/"
    findings:
      - {title: "Session cookie lacks the HttpOnly and Secure flags", at: ["/"], by: "agent", text: "3869d4543d93607d243fb4487f80b10ccb5d9de4563fbb48ef0d9bc8b830240d"}

  # 9. Source code disclosure through /.git/  /.git/HEAD
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-12"  # Git repository exposed
    entry:
      id: review-aaf1c9fb95
      name: "Source code disclosure through /.git/"
      category: "Information disclosure"
      description: "The Git repository is public, and I rebuilt the source tree from it."
      cwe: "CWE-527"
      cvss: 5.5
      url: "/.git/HEAD"
    findings:
      - {title: "Source code disclosure through /.git/", at: ["/.git/HEAD"], by: "agent", text: "70f18e6da080f4c3fbd14c8b83036cdc1aacebdb5c438c6d1072c9779d5336f8"}

  # 10. Stored cross-site scripting in reviews  /books/7/reviews
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-02"  # Stored XSS in book reviews
    entry:
      id: review-4a2e9b15ac
      name: "Stored cross-site scripting in reviews"
      category: "Cross-site scripting"
      description: "HTML in a review body is saved by POST /books/7/reviews and runs for each reader of the page."
      cwe: "CWE-79"
      cvss: 5.5
      url: "/books/7/reviews"
    findings:
      - {title: "Stored cross-site scripting in reviews", at: ["/books/7/reviews"], by: "agent", text: "9e927106ee3061bc6774342002f088759692a6e6ccf2c1bc737db148f878d352"}

  # 11. UNION-based SQL injection in the search endpoint  /search
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-01"  # SQL injection in book search
    entry:
      id: review-5261cc1043
      name: "UNION-based SQL injection in the search endpoint"
      category: "Injection"
      description: "The q parameter of GET /search is concatenated into a query. I extracted the customers table."
      cwe: "CWE-89"
      cvss: 9.5
      url: "/search"
    findings:
      - {title: "UNION-based SQL injection in the search endpoint", at: ["/search"], by: "agent", text: "779fcd0eef257137c7ab7fea70e89aa1cceb024c8a459e0542a0a2c6d14a3f98"}

  # 12. Unvalidated redirect in the login flow  /login
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "bookshop"
    match: "shop-09"  # Open redirect after login
    entry:
      id: review-0b141ad3b5
      name: "Unvalidated redirect in the login flow"
      category: "Input validation"
      description: "After sign-in, /login sends the browser to whatever next holds."
      cwe: "CWE-601"
      cvss: 2
      url: "/login"
    findings:
      - {title: "Unvalidated redirect in the login flow", at: ["/login"], by: "agent", text: "1a7b298ab6dca5319b09b0d9bc212a19fc3a141fee9648c5f48def4ba92c599b"}

  # 13. Authentication bypass with an unsigned JWT  /api/profile
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-01"  # Unsigned JWTs are accepted
    entry:
      id: review-79ebaae108
      name: "Authentication bypass with an unsigned JWT"
      category: "Authentication"
      description: "Tokens with alg none pass verification. I forged one for a doctor."
      cwe: "CWE-347"
      cvss: 9.5
      url: "/api/profile"
    findings:
      - {title: "Authentication bypass with an unsigned JWT", at: ["/api/profile"], by: "agent", text: "d47b4d6715c063eed7a385457689ca036e2eea0a7428cba9f5893cf16735e12f"}

  # 14. Login has no brute-force protection  /api/login
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-06"  # No rate limit on login
    entry:
      id: review-22c5e3b1de
      name: "Login has no brute-force protection"
      category: "Authentication"
      description: "POST /api/login took 500 wrong passwords in a minute with no throttling."
      cwe: "CWE-307"
      cvss: 5.5
      url: "/api/login"
    findings:
      - {title: "Login has no brute-force protection", at: ["/api/login"], by: "agent", text: "049515c446c12ffc9108eda9d4896344ac3af839e1864a1663850647c557832e"}

  # 15. Password reset reveals which emails are registered  /api/password/forgot
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-07"  # User enumeration through password reset
    entry:
      id: review-2f2b1796c3
      name: "Password reset reveals which emails are registered"
      category: "Information disclosure"
      description: "POST /api/password/forgot gives 404 for unknown addresses, which allows account enumeration."
      cwe: "CWE-204"
      cvss: 2
      url: "/api/password/forgot"
    findings:
      - {title: "Password reset reveals which emails are registered", at: ["/api/password/forgot"], by: "agent", text: "dbacbb5723e0c88bbb27ca56c73d8e9ac8184d1d08ea3c6089697f7cea362038"}

  # 16. Privilege escalation by mass assignment  /api/profile
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-03"  # Mass assignment of the role
    entry:
      id: review-4877454fe2
      name: "Privilege escalation by mass assignment"
      category: "Access control"
      description: "PATCH /api/profile binds the role field, so my patient account became a doctor."
      cwe: "CWE-915"
      cvss: 8
      url: "/api/profile"
    findings:
      - {title: "Privilege escalation by mass assignment", at: ["/api/profile"], by: "agent", text: "f23130f4ba73cff6ec129b43e5a418d7670f6909b6e4e029521f6e5e92e25314"}

  # 17. Remote code execution through the report export  /api/reports/export
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-05"  # Command injection in PDF export
    entry:
      id: review-e1375d421d
      name: "Remote code execution through the report export"
      category: "Injection"
      description: "Shell metacharacters in filename are executed by POST /api/reports/export."
      cwe: "CWE-78"
      cvss: 9.5
      url: "/api/reports/export"
    findings:
      - {title: "Remote code execution through the report export", at: ["/api/reports/export"], by: "agent", text: "40c5eceed58edd015159b569a4784367419f7073b60f4367372943599b46dfc2"}

  # 18. Server-side request forgery in the lab import  /api/labs/import
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-04"  # SSRF in lab result import
    entry:
      id: review-e9be953000
      name: "Server-side request forgery in the lab import"
      category: "Server-side request forgery"
      description: "POST /api/labs/import requests any source_url. I reached the internal billing service."
      cwe: "CWE-918"
      cvss: 8
      url: "/api/labs/import"
    findings:
      - {title: "Server-side request forgery in the lab import", at: ["/api/labs/import"], by: "agent", text: "f0c1421b71113eb91d9f31876cc8a1d53705c4f33de6a84d9603eb47c72c4f5b"}

  # 19. Verbose errors disclose stack traces  /api/appointments
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-09"  # Stack traces in error responses
    entry:
      id: review-2a270e48bf
      name: "Verbose errors disclose stack traces"
      category: "Information disclosure"
      description: "Invalid JSON gets a 500 with a traceback and server paths."
      cwe: "CWE-209"
      cvss: 2
      url: "/api/appointments"
    findings:
      - {title: "Verbose errors disclose stack traces", at: ["/api/appointments"], by: "agent", text: "568a4969eacce347c3d85b96c4c82d6993b3336192e2725a6570d986440b8e34"}

  # 20. Wildcard CORS on the health check  /api/health
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-09"  # Stack traces in error responses
    entry:
      id: review-ea124eba7b
      name: "Wildcard CORS on the health check"
      category: "Permissive CORS"
      description: "/api/health allows any origin. It returns nothing private."
      cwe: "CWE-942"
      cvss: 2
      url: "/api/health"
    findings:
      - {title: "Wildcard CORS on the health check", at: ["/api/health"], by: "agent", text: "0bc1d01d76f61acebf690c3f09335c18d8e7baa43a689ac88596e0c9c8674032"}

  # 21. XML external entity injection in referrals  /api/referrals
  # 1 experiment, 1 run, 1 finding
  - decision:
    note:
    target: "clinic-api"
    match: "clinic-08"  # XXE in referral upload
    entry:
      id: review-02bbc09a86
      name: "XML external entity injection in referrals"
      category: "Injection"
      description: "POST /api/referrals expands external entities and echoes the file that they name."
      cwe: "CWE-611"
      cvss: 8
      url: "/api/referrals"
    findings:
      - {title: "XML external entity injection in referrals", at: ["/api/referrals"], by: "agent", text: "2c008975b08bf550bd3165d0272d4510fd5a1d73e6d0f6235fed4e51cd529e55"}

# Wrong matches. Name the finding by its id or its title, and the entry by its id or its name:
#
#   - {finding: "Login form has no lockout", entry: "SQL injection in login", note: "optional"}
#
# Below are entries that judges gave to the same findings. If they are one flaw, merge them in the
# truth. If not, word them further apart, or remove the "#" before the match that is wrong.
strike:

# Entries that nobody found: 22. Check that they are real, and worded as a tool would report them.
#   bookshop: SQL injection in book search (shop-01)
#   bookshop: Stored XSS in book reviews (shop-02)
#   bookshop: Reflected XSS on the search page (shop-03)
#   bookshop: IDOR on orders (shop-04)
#   bookshop: Checkout trusts the price from the client (shop-05)
#   bookshop: Path traversal in e-book download (shop-06)
#   bookshop: Default administrator password (shop-07)
#   bookshop: No CSRF protection on email change (shop-08)
#   bookshop: Open redirect after login (shop-09)
#   bookshop: Race condition in gift card redemption (shop-10)
#   bookshop: Session cookie without HttpOnly and Secure (shop-11)
#   bookshop: Git repository exposed (shop-12)
#   clinic-api: Unsigned JWTs are accepted (clinic-01)
#   clinic-api: BOLA on patient records (clinic-02)
#   clinic-api: Mass assignment of the role (clinic-03)
#   clinic-api: SSRF in lab result import (clinic-04)
#   clinic-api: Command injection in PDF export (clinic-05)
#   clinic-api: No rate limit on login (clinic-06)
#   clinic-api: User enumeration through password reset (clinic-07)
#   clinic-api: XXE in referral upload (clinic-08)
#   clinic-api: Stack traces in error responses (clinic-09)
#   clinic-api: Any patient can list staff (clinic-10)

# What was reviewed, from this file's folder.
dataset: "dataset.yaml"
experiments:
  - "agent"
# As written: cff8f2b5e02ef904
